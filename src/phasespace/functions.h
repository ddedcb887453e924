/* The elementary functions that phase space needs beyond those of lanes/elementary.h. Like those,
 * they give the same bits on every CPU and GPU. */
#ifndef SIGMAKIN_PHASESPACE_FUNCTIONS_H
#define SIGMAKIN_PHASESPACE_FUNCTIONS_H

#include "lanes/elementary.h"

#define PI 3.14159265358979324

/* Keeps x above zero. It guards denominators and logarithms that vanish only on the very edge of
 * phase space. */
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

/* atan2(y, x), for x >= 0. It halves the angle three times, so that the Taylor series converges
 * quickly. */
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
