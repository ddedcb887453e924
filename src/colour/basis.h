/* The colour basis of a process, its matrix and its symmetries. */
#ifndef SIGMAKIN_COLOUR_BASIS_H
#define SIGMAKIN_COLOUR_BASIS_H

#include "colour/flow.h"

/* The coloured legs, as masks. */
typedef struct {
  unsigned gluons, rows, columns;
} ColouredLegs;

/* A structure whose coefficient is `ratio` times partial amplitude number `amplitude`. */
typedef struct {
  Flow flow;
  int amplitude;
  Factor ratio; /* a plain fraction */
  bool leading; /* whether some diagram gives it without a factor 1 / N */
} BasisFlow;

/* A structure that stands more than once has the sum as its coefficient. */
typedef ARRAY(BasisFlow) BasisFlows;

typedef struct {
  ColouredLegs legs;
  BasisFlows flows;
  int amplitudes;
} ColourBasis;

/* Without quarks, only the traces from the first gluon to the last are kept, and each stands for
 * a chain of structure constants (Del Duca, Dixon and Maltoni). */
bool basis_keeps(ColouredLegs legs, const Flow *flow);

/* The matrix C of the partial amplitudes, so that the colour sum is A* C A. */
long double *basis_matrix(Arena *arena, const ColourBasis *basis);

typedef struct {
  unsigned legs; /* the two that trade places; none for charge conjugation */
  const int *image;
} Symmetry;

typedef ARRAY(Symmetry) Symmetries;

/* Permutations of the partial amplitudes that may leave the matrix as it is. */
Symmetries basis_symmetries(Arena *arena, const ColourBasis *basis);

#endif
