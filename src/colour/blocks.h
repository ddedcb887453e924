/* The colour matrix, factored so that the colour sum is a short sum of squares.
 *
 * A symmetry that swaps amplitudes in pairs splits the matrix in two: one block for the pairs' sums
 * and one for their differences. Blocks that no longer split are factored as L D L^T. */
#ifndef SIGMAKIN_COLOUR_BLOCKS_H
#define SIGMAKIN_COLOUR_BLOCKS_H

#include "colour/basis.h"

/* An element of a block: the parent's element `first`, plus `sign` times its `second`. */
typedef struct {
  int first, second;
  int sign; /* 0 for an element that the symmetry leaves in place */
} Butterfly;

typedef struct ColourBlock {
  const struct ColourBlock *parent;
  const struct ColourBlock *child[2]; /* both or neither */
  int size;
  Butterfly *elements; /* the root's elements are the partial amplitudes */
  /* Without children, the block's sum is that of pivot[k] (row k . elements)^2. */
  int rank;
  long double *pivot;
  long double *rows; /* [rank][size] */
} ColourBlock;

const ColourBlock *colour_blocks(Arena *arena, const ColourBasis *basis);

#endif
