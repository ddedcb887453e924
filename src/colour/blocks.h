/* The colour matrix, factored so that the colour sum is a short sum of squares.
 *
 * A symmetry that swaps amplitudes in pairs splits the matrix in two: one block for the pairs' sums
 * and one for their differences. Three like legs split it further (triples.h). Blocks that no
 * longer split are factored as L D L^T. */
#ifndef SIGMAKIN_COLOUR_BLOCKS_H
#define SIGMAKIN_COLOUR_BLOCKS_H

#include "colour/basis.h"

enum { MAX_MIXED = 3 };

/* A weighted sum of a block's elements. */
typedef struct {
  int count;
  int element[MAX_MIXED];
  long double weight[MAX_MIXED];
} Mixture;

typedef struct ColourBlock {
  const struct ColourBlock *parent;
  const struct ColourBlock *child[2]; /* both or neither */
  int size;
  Mixture *elements; /* of the parent's; the root's are the partial amplitudes */
  /* Without children, the block's sum is that of pivot[k] (row k . elements)^2. */
  int rank;
  long double *pivot;
  long double *rows; /* [rank][size] */
} ColourBlock;

const ColourBlock *colour_blocks(Arena *arena, const ColourBasis *basis);

/* Of the colour sum for one part of the amplitudes, if no two pivots are equal. */
int colour_block_operations(const ColourBlock *block);

#endif
