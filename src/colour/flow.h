/* Colour structures: products of strings (T^a ... T^b)_ij, each from a row leg through gluons to a
 * column leg, or a trace of gluons alone. */
#ifndef SIGMAKIN_COLOUR_FLOW_H
#define SIGMAKIN_COLOUR_FLOW_H

#include "model/model.h"
#include "process/process.h"

enum { NO_LEG = -1, COLOURS = 3, NO_FIELD = -1 };

/* A current has loose ends: a column a head, a row a tail, and a gluon, seen as a matrix, both.
 * The unit matrix in a gluon that comes from a quark line has neither. */
typedef struct {
  signed char next[MAX_LEGS]; /* the leg that follows in the string, or NO_LEG */
  signed char head, tail;
} Flow;

typedef struct {
  Flow flow;
  int numerator, denominator;
} WeightedFlow;

Flow flow_of_leg(int leg, const Particle *incoming);

/* The colour of field `result`, from the other fields' `flows`; with NO_FIELD, that of the closed
 * vertex. Returns how many structures it has. */
int flow_through_vertex(const Vertex *vertex, int result, const Flow *const flows[MAX_FIELDS],
                        WeightedFlow out[2]);

/* Lists `legs` string by string. Currents that differ by a permutation of gluons look alike in
 * this order. */
void flow_order(const Flow *flow, unsigned legs, signed char order[MAX_LEGS]);

/* The same structure with each leg renamed and, if `reversed`, every string read backwards. */
Flow flow_renamed(const Flow *flow, const signed char name[MAX_LEGS], bool reversed);

#endif
