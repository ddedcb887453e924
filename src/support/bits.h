/* Small sets as bit masks, and integer helpers. */
#ifndef SIGMAKIN_SUPPORT_BITS_H
#define SIGMAKIN_SUPPORT_BITS_H

#include <stdbool.h>

static inline bool has_bit(unsigned mask, int bit) {
  return mask >> bit & 1U;
}

static inline int bit_count(unsigned mask) {
  return __builtin_popcount(mask);
}

/* `mask` must not be empty. */
static inline int lowest_bit(unsigned mask) {
  return __builtin_ctz(mask);
}

static inline int smaller(int a, int b) {
  return a < b ? a : b;
}

static inline int larger(int a, int b) {
  return a > b ? a : b;
}

static inline int divide_up(int a, int b) {
  return (a + b - 1) / b;
}

#endif
