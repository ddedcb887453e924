/* Colour structures, and how vertices combine them.
 *
 * The Fierz identity reduces the colour factor of any tree to products of strings of generators,
 * (T^a ... T^b)_ij, or to a trace if there are only gluons. A string runs from a row leg (an
 * outgoing quark or incoming antiquark) through gluons to a column leg (an incoming quark or
 * outgoing antiquark). Such a product is a flow, and is stored as each leg's successor. For
 * example, g g > t t~ has the legs 0 to 3 and two flows, 2 > 0 > 1 > 3 and 2 > 1 > 0 > 3.
 *
 * Only colour matters in this room, so "gluon" stands for any octet and "quark" for any triplet. In
 * models other than the Standard Model, a flow can have several traces beside its strings. */
#ifndef SIGMAKIN_COLOUR_FLOW_H
#define SIGMAKIN_COLOUR_FLOW_H

#include "model/model.h"
#include "process/process.h"

enum { NO_LEG = -1, COLOURS = 3 };

/* The flow of a coloured current is still open. `head` is the leg that awaits a predecessor, and
 * `tail` the leg that awaits a successor. A column has only a head, a row only a tail, and a gluon,
 * seen as a 3 x 3 matrix, has both. The 1 / N part of a gluon that comes from a quark line is the
 * unit matrix, and has neither. */
typedef struct {
  signed char next[MAX_LEGS]; /* the leg that follows in the string, or NO_LEG */
  signed char head, tail;
} Flow;

typedef struct {
  Flow flow;
  int numerator, denominator;
} WeightedFlow;

/* Returns the flow of an external leg, whose particle is taken as incoming. */
Flow flow_of_leg(int leg, const Particle *incoming);

/* Writes the flows of field `result` to `out`, given the `flows` of the other fields. If `result`
 * is NO_FIELD, every field has a flow and the vertex closes the tree. Returns how many it wrote: 2
 * for a gluon with a 1 / N part, 0 if the colour factor vanishes, and otherwise 1. `chains` is as
 * in ColouredLegs of basis.h. */
int flow_through_vertex(const Vertex *vertex, int result, const Flow *const flows[MAX_FIELDS],
                        bool chains, WeightedFlow out[2]);

/* Lists `legs` string by string, each string from its start. Currents that differ by a permutation
 * of gluons have the same terms if their legs are numbered in this order, and so can share code. */
void flow_order(const Flow *flow, unsigned legs, signed char order[MAX_LEGS]);

/* Returns the closed flow with leg k renamed to name[k] and, if `reversed`, with every string read
 * backwards. */
Flow flow_renamed(const Flow *flow, const signed char name[MAX_LEGS], bool reversed);

#endif
