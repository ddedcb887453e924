/* The elementary functions that phase space needs beyond RAMBO's, with the same bits everywhere. */
#ifndef SIGMAKIN_PHASESPACE_FUNCTIONS_H
#define SIGMAKIN_PHASESPACE_FUNCTIONS_H

#include "rambo/elementary.h"

#define PI 3.14159265358979324

/* For denominators and logarithms that vanish only on the very edge of phase space. */
PORTABLE Lanes positive(Lanes x) {
  return lanes_max(x, every_lane(1e-100));
}

PORTABLE Lanes clamped(Lanes x, Lanes least, Lanes most) {
  return lanes_min(lanes_max(x, least), most);
}

PORTABLE Lanes magnitude(Lanes x) {
  return lanes_max(x, -x);
}

PORTABLE Lanes squared(Lanes x) {
  return x * x;
}

/* For |x| < 700: Taylor's series about the nearest power of two. */
PORTABLE Lanes exponential(Lanes x) {
  const Lanes biased = lanes_floor(x * 1.4426950408889634 + 1023.5), power = biased - 1023;
  const Lanes r = x - power * 0.693145751953125 - power * 1.4286068203094172e-6;
  Lanes sum = 1. / 39916800 + r * (1. / 479001600 + r * (1. / 6227020800));
  sum = 1. / 5040 + r * (1. / 40320 + r * (1. / 362880 + r * (1. / 3628800 + r * sum)));
  sum = 1. / 6 + r * (1. / 24 + r * (1. / 120 + r * (1. / 720 + r * sum)));
  return (1 + r * (1 + r * (0.5 + r * sum))) * lanes_from_bits(lanes_to_index(biased) << 52);
}

/* The angle of (x, y), for x >= 0: Taylor's series of an eighth of it. */
PORTABLE Lanes arc_tangent(Lanes y, Lanes x) {
  UNROLLED_ON_HOST_TOO for (int halving = 0; halving < 3; halving++) {
    x += lanes_sqrt(x * x + y * y);
  }
  const Lanes t = y / positive(x), z = -t * t;
  Lanes sum = 1. / 13 + z * (1. / 15 + z * (1. / 17 + z * (1. / 19 + z * (1. / 21))));
  sum = 1. / 3 + z * (1. / 5 + z * (1. / 7 + z * (1. / 9 + z * (1. / 11 + z * sum))));
  return 8 * (t + t * z * sum);
}

/* For |angle| < pi / 2. */
PORTABLE Lanes tangent(Lanes angle) {
  Lanes sine, cosine;
  portable_sincos(angle * (0.5 / PI) + 0.25, &sine, &cosine);
  return -cosine / positive(sine);
}

#endif
