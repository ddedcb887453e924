
/* The loops of a colour sum that is too long for straight-line code. */
#define COLOUR_TABLE static __device__ const
#define COLOUR_LOOP static __device__ __attribute__((noinline))

typedef struct {
  int element, place, offset;
  real weight;
} ColourTerm;

/* Sets each of a block's elements to the sum of its terms. `half` is 0 or 1 to read one of two
 * packed floats, and else -1. */
COLOUR_LOOP void combine_colours(real *elements, int size, const real *const *places,
                                 const ColourTerm *terms, int term_count, int half) {
  for (int k = 0; k < size; k++)
    elements[k] = 0;
  for (const ColourTerm *term = terms; term < terms + term_count; term++) {
    const real x = places[term->place][term->offset];
    elements[term->element] += term->weight * (half < 0 ? x : (real)unpack_float(x, half));
  }
}

/* Returns a leaf's share of the colour sum. Its rows come in groups, so that each element is loaded
 * once for several of them. A group has a line for each element, and then one of pivots. */
COLOUR_LOOP real sum_colour_leaf(const real *elements, int size, const real (*lines)[ROWS_IN_GROUP],
                                 int groups) {
  real sum = 0;
  for (int group = 0; group < groups; group++, lines += size + 1) {
    real y[ROWS_IN_GROUP] = {0};
    for (int j = 0; j < size; j++)
      for (int k = 0; k < ROWS_IN_GROUP; k++)
        y[k] += lines[j][k] * elements[j];
    for (int k = 0; k < ROWS_IN_GROUP; k++)
      sum += lines[size][k] * y[k] * y[k];
  }
  return sum;
}
