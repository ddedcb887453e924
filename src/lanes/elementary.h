/* Logarithm, exponential, sine and cosine, accurate to a few units in the last place. The host's
 * and the GPU's own libraries differ in their last bits, so with those, one seed would give
 * different events on each. */
#ifndef SIGMAKIN_LANES_ELEMENTARY_H
#define SIGMAKIN_LANES_ELEMENTARY_H

#include "lanes/portable.h"

/* log(x) for a positive, normal x, and NaN for NaN. The mantissa m is brought near 1, and its
 * logarithm is the series of 2 artanh((m - 1) / (m + 1)). */
PORTABLE Lanes portable_log(Lanes x) {
  const LaneBits two_to_52 = lanes_bits(every_lane(TWO_TO_52)), half = lanes_bits(every_lane(0.5));
  const Lanes fraction = lanes_from_bits((lanes_bits(x) & ((1ULL << 52) - 1)) | half) + 0 * x;
  const Lanes small = lanes_choose(fraction < 0.70710678118654752, every_lane(1), every_lane(0));
  const Lanes mantissa = fraction * (1 + small);
  const Lanes exponent =
      lanes_from_bits(lanes_bits(x) >> 52 | two_to_52) - (TWO_TO_52 + 1022) - small;
  const Lanes s = (mantissa - 1) / (mantissa + 1), z = s * s, z2 = z * z;
  const Lanes odd = 2. / 3 + z2 * (2. / 7 + z2 * (2. / 11 + z2 * (2. / 15 + z2 * (2. / 19))));
  const Lanes even = 2. / 5 + z2 * (2. / 9 + z2 * (2. / 13 + z2 * (2. / 17 + z2 * (2. / 21))));
  return exponent * 0.69314718055994531 + (2 * s + s * z * (odd + z * even));
}

/* log(x) for a finite x >= 1, to a relative 1e-10, in half the operations. Adding to the bits moves
 * the mantissas above sqrt(2) to the next exponent. */
PORTABLE Lanes quick_log(Lanes x) {
  const u64 one = 0x3ffULL << 52, root_of_half = 0x3fe6a09e667f3bcdULL;
  const LaneBits moved = lanes_bits(x) + (one - root_of_half);
  const Lanes mantissa = lanes_from_bits((moved & ((1ULL << 52) - 1)) + root_of_half);
  const Lanes exponent =
      lanes_from_bits(moved >> 52 | lanes_bits(every_lane(TWO_TO_52))) - (TWO_TO_52 + 1023);
  const Lanes s = (mantissa - 1) / (mantissa + 1), z = s * s;
  const Lanes series =
      2 + z * (2. / 3 + z * (2. / 5)) + z * z * z * (2. / 7 + z * (2. / 9 + z * (2. / 11)));
  return exponent * 0.69314718055994531 + s * series;
}

/* exp(x) for |x| < 700. It writes x as n log(2) + r, and multiplies the Taylor series of exp(r) by
 * 2^n. */
PORTABLE Lanes exponential(Lanes x) {
  const Lanes biased = lanes_floor(x * 1.4426950408889634 + 1023.5), power = biased - 1023;
  const Lanes r = x - power * 0.693145751953125 - power * 1.4286068203094172e-6;
  Lanes sum = 1. / 39916800 + r * (1. / 479001600 + r * (1. / 6227020800));
  sum = 1. / 5040 + r * (1. / 40320 + r * (1. / 362880 + r * (1. / 3628800 + r * sum)));
  sum = 1. / 6 + r * (1. / 24 + r * (1. / 120 + r * (1. / 720 + r * sum)));
  return (1 + r * (1 + r * (0.5 + r * sum))) * lanes_from_bits(lanes_to_index(biased) << 52);
}

/* The sine and cosine of 2 pi `turns`, for turns in [0, 1], by Taylor series about the nearest
 * quarter turn. */
PORTABLE void portable_sincos(Lanes turns, Lanes *sine, Lanes *cosine) {
  const Lanes above = lanes_choose((turns >= 0) & (turns <= 1), 4 * turns + 0.5, every_lane(0));
  const Lanes quarter = lanes_floor(above);
  const Lanes x = (turns - 0.25 * quarter) * 6.2831853071795865, z = x * x;
  Lanes s = -1. / 1307674368000 + z * (1. / 355687428096000);
  s = 1. / 362880 + z * (-1. / 39916800 + z * (1. / 6227020800 + z * s));
  s = x + x * z * (-1. / 6 + z * (1. / 120 + z * (-1. / 5040 + z * s)));
  Lanes c = 1. / 479001600 + z * (-1. / 87178291200 + z * (1. / 20922789888000));
  c = -1. / 720 + z * (1. / 40320 + z * (-1. / 3628800 + z * c));
  c = 1 + z * (-1. / 2 + z * (1. / 24 + z * c));
  const LaneBits whole = lanes_bits(quarter + TWO_TO_52), one = lanes_bits(every_lane(1));
  const Lanes swapped = lanes_from_bits((0 - (whole & 1)) & one), kept = 1 - swapped;
  const Lanes sign = lanes_from_bits((whole & 2) << 62 | one);
  *sine = sign * (kept * s + swapped * c);
  *cosine = sign * (kept * c - swapped * s);
}

#endif
