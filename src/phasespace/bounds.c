/* Derives the bounds of each set of legs from those of its pairs and of its subsets. */
#include "phasespace/bounds.h"

/* Returns the least squared mass of two legs. It is m1^2 + m2^2 + 2 (mT1 mT2 cosh(dy) - pT1 pT2
 * cos(dphi)), which for a given separation dR is least when all of dR is in azimuth. */
static double least_of_pair(const Sampler *sampler, int i, int j) {
  const Cuts *cuts = &sampler->cuts;
  const double opening = 1 - cos(fmin(cuts->least_distance[i][j], PI));
  return fmax(squared(cuts->least_mass[i][j]),
              squared(sampler->mass[i] + sampler->mass[j]) +
                  2 * cuts->least_pt[i] * cuts->least_pt[j] * opening);
}

/* The squared mass of a set is the sum of its legs' m^2 and of its pairs' 2 p.p, and the cuts bound
 * each of those. */
static double least_from_pairs(const Sampler *sampler, unsigned legs) {
  double s = 0;
  for (int i = 2; i < sampler->legs; i++) {
    if (!(legs >> i & 1))
      continue;
    s += squared(sampler->mass[i]);
    for (int j = 2; j < i; j++)
      if (legs >> j & 1)
        s += least_of_pair(sampler, i, j) - squared(sampler->mass[i]) - squared(sampler->mass[j]);
  }
  return s;
}

/* The collision must supply every outgoing leg's transverse mass, and the incoming legs' masses. */
static double least_of_all(const Sampler *sampler) {
  double energy = 0;
  for (int i = 2; i < sampler->legs; i++)
    energy += hypot(sampler->mass[i], sampler->cuts.least_pt[i]);
  return squared(fmax(energy, sampler->mass[0] + sampler->mass[1]));
}

static bool bound_set(const Sampler *sampler, unsigned set, MassBounds *bounds) {
  const unsigned all = (1U << (sampler->legs - 2)) - 1;
  double least = least_from_pairs(sampler, set << 2), most = sampler->s;
  if (!(set & (set - 1))) {
    bounds->least[set] = bounds->most[set] = least;
    return least < most && (set != all || least >= least_of_all(sampler));
  }
  for (unsigned part = (set - 1) & set; part; part = (part - 1) & set)
    least = fmax(least, squared(sqrt(bounds->least[part]) + sqrt(bounds->least[set ^ part])));
  if (set == all)
    least = fmax(least, least_of_all(sampler));
  for (int k = 0; k < sampler->cuts.window_count; k++) {
    const MassWindow *window = &sampler->cuts.windows[k];
    if (window->legs == set << 2) {
      least = fmax(least, squared(window->least));
      most = fmin(most, squared(window->most));
    }
  }
  bounds->least[set] = least;
  bounds->most[set] = most;
  return least < most;
}

bool mass_bounds_find(const Sampler *sampler, MassBounds *bounds) {
  for (unsigned set = 1; set < 1U << (sampler->legs - 2); set++)
    if (!bound_set(sampler, set, bounds))
      return false;
  return true;
}
