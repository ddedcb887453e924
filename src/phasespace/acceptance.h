/* Tests whether a point passes the cuts. The usual ones, on transverse momentum, rapidity,
 * separation and mass, are tested here, and the others in further_cuts.h. */
#ifndef SIGMAKIN_PHASESPACE_ACCEPTANCE_H
#define SIGMAKIN_PHASESPACE_ACCEPTANCE_H

#include "phasespace/further_cuts.h"
#include "phasespace/splitting.h"

/* A GPU's kernel would pay in registers for the further cuts even if it never met one, so it is
 * compiled without them where it can be. */
#ifndef WITH_FURTHER_CUTS
#define WITH_FURTHER_CUTS 1
#endif

PORTABLE LaneMask is_in_window(MassWindow window, FourVector sum) {
  const Lanes s = invariant(sum);
  return (s >= window.least * window.least) & (s <= window.most * window.most);
}

/* The momenta are in the rest frame of legs 0 and 1, which moves along the beams with rapidity
 * `boost` in the laboratory. */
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
  if (WITH_FURTHER_CUTS && cuts->has_further && any_lane(passes)) {
    CutPoint point = {0};
    cut_point_start(&point, mass, p, y, legs, boost);
    passes &= passes_further_cuts(cuts, &point);
  }
  return passes;
}

#endif
