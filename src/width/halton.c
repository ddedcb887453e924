#include "width/halton.h"

#include "support/hash.h"

#include <math.h>

/* Mirrors the point's digits at the radix point. Each digit is permuted by a random linear map,
 * which depends on the digits before it. */
static double scrambled_digits(uint64_t state, uint32_t point, uint32_t base) {
  double number = 0, unit = 1;
  for (; unit * HALTON_POINTS > 1; point /= base) {
    const uint32_t digit = point % base, slope = 1 + (uint32_t)(state >> 32) % (base - 1);
    unit /= base;
    number += unit * ((slope * digit + (uint32_t)state % base) % base);
    state = hash_one(state + digit);
  }
  number += unit * ((double)(state >> 32) + 0.5) * 0x1p-32;
  return fmin(number, 1 - 0x1p-53);
}

void halton_point(uint64_t seed, uint32_t point, int count, double *numbers) {
  static const uint32_t primes[HALTON_DIMENSIONS] = {
      2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89};
  for (int k = 0; k < count; k++)
    numbers[k] = scrambled_digits(hash_pair(seed, (uint64_t)k), point, primes[k]);
}
