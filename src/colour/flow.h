/* How vertices combine the flows (model/colour_flow.h) of currents.
 *
 * Only colour matters in this room, so "gluon" stands for any octet. A row is a leg at which
 * strings start, such as an outgoing quark, and a column one at which they end, such as an incoming
 * quark.
 *
 * The strings of a coloured current are still open, and start or end at OPEN_LEG. A gluon's current
 * is a 3 x 3 matrix, and has one of each kind. The 1 / N part of a gluon that comes from a quark
 * line is the unit matrix, and has neither. */
#ifndef SIGMAKIN_COLOUR_FLOW_H
#define SIGMAKIN_COLOUR_FLOW_H

#include "colour/network.h"
#include "model/model.h"

/* Returns the flow of an external leg, whose particle is taken as incoming. */
Flow flow_of_leg(int leg, const Particle *incoming);

/* Sets `out` to the flows of field `result`, given the `flows` of the other fields. If `result` is
 * NO_FIELD, every field has a flow and the vertex closes the tree. The 1 / N parts of a gluon are
 * those whose denominator is a multiple of N. `chains` is as in ColouredLegs of basis.h. */
void flow_through_vertex(Arena *arena, const Vertex *vertex, int result,
                         const Flow *const flows[MAX_FIELDS], bool chains, WeightedFlows *out);

/* Lists `legs` string by string, each string from its start. Currents that differ by a permutation
 * of gluons have the same terms if their legs are numbered in this order, and so can share code. */
void flow_order(const Flow *flow, unsigned legs, signed char order[MAX_LEGS]);

/* Writes the closed flow with leg k renamed to name[k] and, if `reversed`, with every string read
 * backwards. Returns the sign that its junctions bring. */
int flow_rename(const Flow *flow, const signed char name[MAX_LEGS], bool reversed, Flow *renamed);

/* Counts the junctions at which strings start, or those at which they end if they are fewer. */
int flow_junction_pairs(const Flow *flow);

/* Writes the colour and the anticolour tag of each leg of a closed flow, as Les Houches files have
 * them. A sextet's second colour is a negative anticolour, and the other way round. The three tags
 * of a junction are consecutive numbers, and each occurs only once. */
void flow_tags(const Flow *flow, int legs, int incoming, int tags[][2]);

#endif
