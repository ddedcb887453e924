/* The working data of blocks.c and triples.c: a block of the colour matrix as a quadratic form in
 * its elements, and the two subspaces into which it is split. */
#ifndef SIGMAKIN_COLOUR_FORM_H
#define SIGMAKIN_COLOUR_FORM_H

#include "colour/blocks.h"

/* Relative sizes below this count as zero. It is far above the rounding errors of long double, and
 * far below any true entry of a colour matrix. */
#define COLOUR_NEGLIGIBLE 1e-14L

/* Three legs, and the matrix by which the sum of their three swaps acts on a block's elements. See
 * triples.h. */
typedef struct {
  unsigned legs;
  const long double *matrix;
} Triple;

typedef struct {
  int size;
  long double *matrix;
  /* The element that each partial amplitude is a part of: i + 1 if it is added to element i, -(i +
   * 1) if it is subtracted, and 0 if it is in none. Blocks that come from a triple have no such
   * list. */
  int *member;
  ARRAY(Triple) triples;
} QuadraticForm;

/* A subspace of a block. `elements` gives its variables in terms of the block's, and `duals` is the
 * inverse map: dual i has the values of the block's elements when variable i is 1, and all other
 * variables of both subspaces are 0. */
typedef struct {
  int size;
  LinearCombination *elements, *duals;
} Subspace;

Subspace subspace_create(Arena *arena, int most_elements);
void combination_add(LinearCombination *combination, int element, long double weight);

/* Returns the sum of a[i] matrix[i][j] b[j], for a square matrix with `size` rows. */
long double combination_product(const LinearCombination *a, const long double *matrix, int size,
                                const LinearCombination *b);

/* Restricts the form to a subspace. The result keeps the triples that have no leg in `spent`, and
 * its `member` is NULL. */
QuadraticForm form_on_subspace(Arena *arena, const QuadraticForm *form, const Subspace *subspace,
                               unsigned spent);

#endif
