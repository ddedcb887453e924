/* The colour basis of a process, its matrix and its symmetries.
 *
 * An amplitude is a sum of flows (flow.h), each times a partial amplitude A that has no colour. The
 * square of the amplitude, summed over colours, is then A* C A, where the colour matrix C holds the
 * products of the flows. For g g > t t~, C is ((16, -2), (-2, 16)) / 3. */
#ifndef SIGMAKIN_COLOUR_BASIS_H
#define SIGMAKIN_COLOUR_BASIS_H

#include "colour/flow.h"

/* The coloured legs of a process, with a bit for each. flow.h explains rows and columns. */
typedef struct {
  unsigned gluons, rows, columns;
  unsigned sextets; /* those of the rows and columns that have two strings */
  /* Whether there are only gluons, and the colour factor of each diagram is one tree of structure
   * constants. */
  bool chains;
} ColouredLegs;

/* A flow, whose coefficient is `ratio` times partial amplitude number `amplitude`. */
typedef struct {
  Flow flow;
  int amplitude;
  Factor ratio; /* a plain fraction */
  bool leading; /* whether some diagram gives it without a factor 1 / N */
  int group;    /* with squared orders, the number of the group of diagrams that it belongs to */
} BasisFlow;

/* If a flow is listed more than once, its coefficient is the sum over those entries. */
typedef ARRAY(BasisFlow) BasisFlows;

typedef struct {
  ColouredLegs legs;
  BasisFlows flows;
  int amplitudes;
} ColourBasis;

/* Whether the flow belongs to the basis. Every flow does, except with `chains`: then only the (n -
 * 2)! traces do that start with the first gluon and end with the last, and each then stands for a
 * chain of structure constants (Del Duca, Dixon and Maltoni). */
bool basis_keeps(ColouredLegs legs, const Flow *flow);

/* Returns the colour matrix C, which has a row and a column for each partial amplitude. */
long double *basis_matrix(Arena *arena, const ColourBasis *basis);

typedef struct {
  unsigned legs; /* the two legs that are exchanged; none for charge conjugation */
  /* The partial amplitude that each one becomes, and the sign that its junctions bring. */
  const int *image, *sign;
} Symmetry;

typedef ARRAY(Symmetry) Symmetries;

/* Returns the permutations of the partial amplitudes that come from charge conjugation, or from
 * exchanging two legs of the same colour representation. They are only candidates: the caller must
 * check that one leaves the matrix unchanged. */
Symmetries basis_symmetries(Arena *arena, const ColourBasis *basis);

#endif
