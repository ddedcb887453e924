
/* The loops of a colour sum that is too long for straight-line code. */
#define COLOUR_TABLE static __device__ const __attribute__((aligned(16)))
#define COLOUR_LOOP static __device__ __attribute__((noinline))

enum { TERMS_IN_GROUP = 16 };

typedef struct __attribute__((aligned(16))) {
  unsigned short element, place;
  int offset;
  real weight;
} ColourTerm;

/* Sets each of a block's elements to the sum of its terms, which follow each other. A block has few
 * warps to hide the latency of a load, so the terms come in groups whose loads wait together.
 * `half` is 0 or 1 to read one of two packed floats, and else -1. */
COLOUR_LOOP void combine_colours(real *elements, int size, const real *const *places,
                                 const ColourTerm *terms, int term_count, int half) {
  for (int k = 0; k < size; k++)
    elements[k] = 0;
  real sum = 0;
  int element = -1;
  for (int first = 0; first < term_count; first += TERMS_IN_GROUP) {
    ColourTerm own[TERMS_IN_GROUP];
    real x[TERMS_IN_GROUP];
#pragma unroll
    for (int k = 0; k < TERMS_IN_GROUP; k++) {
      own[k] = terms[first + k < term_count ? first + k : term_count - 1];
      x[k] = places[own[k].place][own[k].offset];
    }
#pragma unroll
    for (int k = 0; k < TERMS_IN_GROUP; k++) {
      const real weight = first + k < term_count ? own[k].weight : 0;
      sum = own[k].element == element ? sum : 0;
      sum += weight * (half < 0 ? x[k] : (real)unpack_float(x[k], half));
      element = own[k].element;
      elements[element] = sum;
    }
  }
}

/* Returns a leaf's share of the colour sum. Its rows come in groups, so that each element is loaded
 * once for several of them. A group has a line for each element, and then one of pivots. */
COLOUR_LOOP real sum_colour_leaf(const real *elements, int size, const real (*lines)[ROWS_IN_GROUP],
                                 int groups) {
  lines = (const real(*)[ROWS_IN_GROUP])__builtin_assume_aligned(lines, 16);
  real sum = 0;
  for (int group = 0; group < groups; group++, lines += size + 1) {
    real y[ROWS_IN_GROUP] = {0};
#pragma unroll 8
    for (int j = 0; j < size; j++)
      for (int k = 0; k < ROWS_IN_GROUP; k++)
        y[k] += lines[j][k] * elements[j];
    for (int k = 0; k < ROWS_IN_GROUP; k++)
      sum += lines[size][k] * y[k] * y[k];
  }
  return sum;
}
