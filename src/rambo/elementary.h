/* Logarithm, sine and cosine to a few units in the last place. Those of the host's and the GPU's
 * libraries differ in their last bits, which would give each its own events. */
#ifndef SIGMAKIN_RAMBO_ELEMENTARY_H
#define SIGMAKIN_RAMBO_ELEMENTARY_H

#include "rambo/portable.h"

/* For positive, finite x. The mantissa's logarithm is the series of 2 artanh((m - 1) / (m + 1)). */
PORTABLE double portable_log(double x) {
  int exponent;
  double mantissa = frexp(x, &exponent);
  const int small = mantissa < 0.70710678118654752;
  mantissa *= 1 + small;
  exponent -= small;
  const double s = (mantissa - 1) / (mantissa + 1), z = s * s, z2 = z * z;
  const double odd = 2. / 3 + z2 * (2. / 7 + z2 * (2. / 11 + z2 * (2. / 15 + z2 * (2. / 19))));
  const double even = 2. / 5 + z2 * (2. / 9 + z2 * (2. / 13 + z2 * (2. / 17 + z2 * (2. / 21))));
  return exponent * 0.69314718055994531 + (2 * s + s * z * (odd + z * even));
}

/* Of the angle 2 pi `turns`, for turns in [0, 1]: Taylor series about the nearest quarter turn. */
PORTABLE void portable_sincos(double turns, double *sine, double *cosine) {
  const int quarter = turns >= 0 && turns <= 1 ? (int)(4 * turns + 0.5) : 0;
  const double x = (turns - 0.25 * quarter) * 6.2831853071795865, z = x * x;
  double s = -1. / 1307674368000 + z * (1. / 355687428096000);
  s = 1. / 362880 + z * (-1. / 39916800 + z * (1. / 6227020800 + z * s));
  s = x + x * z * (-1. / 6 + z * (1. / 120 + z * (-1. / 5040 + z * s)));
  double c = 1. / 479001600 + z * (-1. / 87178291200 + z * (1. / 20922789888000));
  c = -1. / 720 + z * (1. / 40320 + z * (-1. / 3628800 + z * c));
  c = 1 + z * (-1. / 2 + z * (1. / 24 + z * c));
  /* Products with 0 and 1 are exact, and spare the CPU branches that it cannot predict. */
  const double swapped = quarter & 1, kept = 1 - swapped, sign = 1 - (quarter & 2);
  *sine = sign * (kept * s + swapped * c);
  *cosine = sign * (kept * c - swapped * s);
}

#endif
