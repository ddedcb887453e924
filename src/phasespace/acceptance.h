/* Tests whether a point passes the cuts on transverse momentum, rapidity, separation and mass. */
#ifndef SIGMAKIN_PHASESPACE_ACCEPTANCE_H
#define SIGMAKIN_PHASESPACE_ACCEPTANCE_H

#include "phasespace/splitting.h"

PORTABLE Lanes rapidity(Momentum p, double mass) {
  const Lanes forward = p.e + magnitude(p.z);
  const Lanes size =
      0.5 * portable_log(forward * forward / positive(mass * mass + p.x * p.x + p.y * p.y));
  return lanes_choose(p.z < 0, -size, size);
}

PORTABLE Lanes azimuth_between(Momentum a, Momentum b) {
  const Lanes along = a.x * b.x + a.y * b.y;
  const Lanes acute = arc_tangent(magnitude(a.x * b.y - a.y * b.x), magnitude(along));
  return lanes_choose(along < 0, PI - acute, acute);
}

PORTABLE LaneMask is_in_window(MassWindow window, FourVector sum) {
  const Lanes s = invariant(sum);
  return (s >= window.least * window.least) & (s <= window.most * window.most);
}

/* The momenta are in a frame that moves along the beams, with rapidity `boost` in the
 * laboratory. */
PORTABLE LaneMask passes_cuts(const Cuts *cuts, const double *mass, const FourVector *p, int legs,
                              Lanes boost) {
  LaneMask passes = every_lane(1) > 0;
  Lanes y[MAX_LEGS];
  UNROLLED for (int i = 2; i < legs; i++) {
    const Momentum own = rounded_vector(p[i]);
    y[i] = rapidity(own, mass[i]);
    passes &= own.x * own.x + own.y * own.y >= cuts->least_pt[i] * cuts->least_pt[i];
    if (cuts->most_rapidity[i] > 0)
      passes &= magnitude(y[i] + boost) <= cuts->most_rapidity[i];
    UNROLLED for (int j = 2; j < i; j++) {
      const double distance = cuts->least_distance[i][j], least = cuts->least_mass[i][j];
      if (distance > 0)
        passes &= squared(y[i] - y[j]) + squared(azimuth_between(own, rounded_vector(p[j]))) >=
                  distance * distance;
      if (least > 0)
        passes &= mass[i] * mass[i] + mass[j] * mass[j] + 2 * rounded(minkowski(p[i], p[j])) >=
                  least * least;
    }
  }
  for (int k = 0; k < cuts->window_count; k++)
    passes &= is_in_window(cuts->windows[k], summed_momentum(cuts->windows[k].legs, p, legs));
  return passes;
}

#endif
