/* A block of the colour matrix while it is being split, and the halves that it splits into. */
#ifndef SIGMAKIN_COLOUR_FORM_H
#define SIGMAKIN_COLOUR_FORM_H

#include "colour/blocks.h"

/* Far above long double's rounding, and far below any true entry of a colour matrix. */
#define COLOUR_NEGLIGIBLE 1e-14L

/* How the sum of the swaps among three legs mixes the elements. See triples.h. */
typedef struct {
  unsigned legs;
  const long double *matrix;
} Triple;

typedef struct {
  int size;
  long double *matrix;
  int *member; /* of each amplitude: plus or minus (its element + 1), or 0 if it is in none */
  ARRAY(Triple) triples;
} Form;

/* A dual says what the parent's elements are if one of the half's is 1 and all others are 0. */
typedef struct {
  int size;
  Mixture *elements, *duals;
} Half;

Half half_create(Arena *arena, int most_elements);
void mixture_add(Mixture *mixture, int element, long double weight);

/* The sum of a[i] matrix[i][j] b[j], for a square matrix of `size`. */
long double mixture_product(const Mixture *a, const long double *matrix, int size,
                            const Mixture *b);

/* The matrix and the triples that have none of the legs in `spent`, without members. */
Form form_of_half(Arena *arena, const Form *form, const Half *half, unsigned spent);

#endif
