/* Factors the colour matrix, so that the colour sum A* C A becomes a short sum of squares.
 *
 * If C is unchanged by a symmetry that swaps the amplitudes in pairs, it does not mix the pairs'
 * sums with their differences. In those variables it falls into two blocks, which together have
 * about half as many entries. Each block is split again in the same way, and then by permutations
 * of three legs (triples.h), for as long as that saves operations. The result is a binary tree,
 * whose leaves are factored as L D L^T.
 *
 * The variables of a block are called its elements. For example, g g > t t~ g g g has 120 partial
 * amplitudes, which are the elements of the root. Its colour sum takes about 1,150 operations in
 * place of 14,400. */
#ifndef SIGMAKIN_COLOUR_BLOCKS_H
#define SIGMAKIN_COLOUR_BLOCKS_H

#include "colour/basis.h"

enum { MAX_COMBINED = 3 };

/* A linear combination of a few of a block's elements. */
typedef struct {
  int count;
  int element[MAX_COMBINED];
  long double weight[MAX_COMBINED];
} LinearCombination;

typedef struct ColourBlock {
  const struct ColourBlock *parent;
  const struct ColourBlock *child[2]; /* both or neither */
  int size;
  /* Each element in terms of the parent's. The root has no list: its elements are the partial
   * amplitudes. */
  LinearCombination *elements;
  /* A leaf's share of the colour sum is the sum over k of pivot[k] (row k . elements)^2. */
  int rank;
  long double *pivot;
  long double *rows; /* [rank][size] */
  /* NULL, or as many other rows. Each square is then the product (row . elements) (other row .
   * elements) instead. */
  long double *other_rows;
} ColourBlock;

/* Returns the root of the tree. */
const ColourBlock *colour_blocks(Arena *arena, const ColourBasis *basis);

/* Returns the block for a part of |M|^2: the sum over groups of diagrams k and l of A_k* C A_l,
 * where interferes[k * groups + l] is true. It has no children. Products are taken as such, and not
 * as differences of squares, since an interference can be tiny beside those. */
const ColourBlock *colour_interference(Arena *arena, const ColourBasis *basis, int groups,
                                       const bool *interferes);

/* The root has the path 1, and child k of the block with the path n has 2 n + k. */
static inline const ColourBlock *colour_block_at(const ColourBlock *root, int path) {
  return path == 1 ? root : colour_block_at(root, path / 2)->child[path % 2];
}

/* Returns the operations that the block and its descendants take for the real parts of the
 * amplitudes; the imaginary parts take as many. Equal pivots, which save a few, are not
 * considered. */
int colour_block_operations(const ColourBlock *block);

#endif
