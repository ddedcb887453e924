/* Derives the bounds of each set of legs from those of its pairs and of its subsets. */
#include "phasespace/bounds.h"

#include "support/bits.h"

/* ---- What the further cuts need */

/* The energy with which `part` and the rest of `legs` recoil against each other with this pT. */
static double recoil_energy(const double *least_mass, unsigned legs, unsigned part, double pt) {
  return hypot(least_mass[part], pt) + hypot(least_mass[legs & ~part], pt);
}

/* The energy with which the sizes of the pT in `part` add up to `ht`. */
static double energy_for_ht(const double *least_mass, unsigned legs, unsigned part, double ht) {
  double masses = 0;
  for (unsigned rest = part; rest; rest &= rest - 1)
    masses += least_mass[rest & -rest];
  return hypot(masses, ht) + least_mass[legs & ~part];
}

static double energy_for_range(const CutRange *range, const double *least_mass, unsigned legs) {
  const unsigned own = range->legs & legs;
  const Observed observed = range->observed;
  if (range->least == 0 ||
      (observed != OBSERVE_PT && observed != OBSERVE_RANKED_PT && observed != OBSERVE_HT))
    return 0;
  if (!own || bit_count(legs) < 2)
    return INFINITY;
  if (observed == OBSERVE_PT)
    return own == legs ? INFINITY : recoil_energy(least_mass, legs, own, range->least);
  if (observed == OBSERVE_RANKED_PT && bit_count(own) < range->rank)
    return INFINITY;
  const int summed = observed == OBSERVE_HT ? smaller(range->rank, bit_count(own)) : 1;
  double hardest = INFINITY;
  for (unsigned rest = own; rest; rest &= rest - 1)
    hardest = fmin(hardest, recoil_energy(least_mass, legs, rest & -rest, range->least / summed));
  const double ht = observed == OBSERVE_HT ? range->least : range->rank * range->least;
  return fmax(hardest, energy_for_ht(least_mass, legs, own, ht));
}

double energy_for_pt_ranges(const Cuts *cuts, const double *least_mass, unsigned legs) {
  double required = 0, cheapest = INFINITY;
  bool has_alternatives = false;
  for (const CutRange *range = cuts->ranges; range < cuts->ranges + cuts->range_count; range++) {
    const double energy = energy_for_range(range, least_mass, legs);
    has_alternatives |= range->is_alternative;
    if (range->is_alternative)
      cheapest = fmin(cheapest, energy);
    else
      required = fmax(required, energy);
  }
  return has_alternatives ? fmax(required, cheapest) : required;
}

double energy_for_energy_ranges(const Cuts *cuts, const double *least_mass, unsigned legs) {
  double least = 0, sum = 0;
  unsigned others = legs;
  for (const CutRange *range = cuts->ranges; range < cuts->ranges + cuts->range_count; range++) {
    const double mass = least_mass[range->legs];
    if (range->observed != OBSERVE_ENERGY || range->least <= mass)
      continue;
    const double momentum = sqrt((range->least - mass) * (range->least + mass));
    least = fmax(least, recoil_energy(least_mass, legs, range->legs, momentum));
    sum += range->least;
    others &= ~range->legs;
  }
  return others == legs ? 0 : fmax(least, sum + least_mass[others]);
}

/* The bounds of all smaller sets must be known already. */
static double least_from_ranges(const Sampler *sampler, const MassBounds *bounds, unsigned all) {
  double least_mass[1 << MAX_LEGS] = {0};
  for (unsigned set = 1; set < all; set++)
    least_mass[set << 2] = sqrt(bounds->least[set]);
  return squared(fmax(energy_for_pt_ranges(&sampler->cuts, least_mass, all << 2),
                      energy_for_energy_ranges(&sampler->cuts, least_mass, all << 2)));
}

/* A set has the same pT as all the other legs together. */
static void bound_pt(const Sampler *sampler, MassBounds *bounds) {
  const Cuts *cuts = &sampler->cuts;
  const unsigned all = (1U << (sampler->legs - 2)) - 1;
  double *least = bounds->least_pt;
  for (unsigned set = 0; set <= all; set++)
    least[set] = cuts->has_further && bit_count(set) == 1 ? cuts->least_pt[2 + lowest_bit(set)] : 0;
  for (const CutRange *range = cuts->ranges; range < cuts->ranges + cuts->range_count; range++)
    if (range->observed == OBSERVE_PT)
      least[range->legs >> 2] = fmax(least[range->legs >> 2], range->least);
  for (unsigned set = 0; set <= all; set++)
    least[set] = fmax(least[set], least[all ^ set]);
}

/* ---- Masses */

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
    least = fmax(least, fmax(least_of_all(sampler), least_from_ranges(sampler, bounds, all)));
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
  bound_pt(sampler, bounds);
  return !sampler->cuts.rejects_all;
}
