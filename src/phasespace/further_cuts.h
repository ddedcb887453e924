/* Tests the cuts that most jobs do without: ranges of observables such as HT, the isolation of
 * photons, and the merging scale. */
#ifndef SIGMAKIN_PHASESPACE_FURTHER_CUTS_H
#define SIGMAKIN_PHASESPACE_FURTHER_CUTS_H

#include "phasespace/merging_cuts.h"

/* ---- Ranges */

PORTABLE Lanes pt_of_sum(const CutPoint *point, unsigned legs) {
  Lanes x = every_lane(0), y = every_lane(0);
  EACH_LEG(i, legs) {
    x += point->p[i].x;
    y += point->p[i].y;
  }
  return lanes_sqrt(x * x + y * y);
}

/* Sorts by insertion, without a branch on the values. */
PORTABLE Lanes of_hardest(const CutRange *range, const CutPoint *point) {
  Lanes sorted[MAX_LEGS];
  int count = 0;
  EACH_LEG(i, range->legs) {
    Lanes pt = point->pt[i];
    for (int k = 0; k < count; k++) {
      const Lanes softer = lanes_min(pt, sorted[k]);
      sorted[k] = lanes_max(pt, sorted[k]);
      pt = softer;
    }
    sorted[count++] = pt;
  }
  Lanes value = every_lane(0);
  for (int k = range->observed == OBSERVE_HT ? 0 : range->rank - 1; k < range->rank && k < count;
       k++)
    value += sorted[k];
  return value;
}

/* Gives -1, which is in no range, if the two hardest legs are in one hemisphere. */
PORTABLE Lanes of_tagging_pair(const CutRange *range, const CutPoint *point) {
  Lanes pt[2] = {every_lane(-1), every_lane(-1)}, y[2] = {every_lane(0), every_lane(0)};
  EACH_LEG(i, range->legs) {
    const LaneMask first = point->pt[i] > pt[0], second = point->pt[i] > pt[1];
    y[1] = lanes_choose(first, y[0], lanes_choose(second, point->y[i], y[1]));
    y[0] = lanes_choose(first, point->y[i], y[0]);
    pt[1] = lanes_max(pt[1], lanes_min(pt[0], point->pt[i]));
    pt[0] = lanes_max(pt[0], point->pt[i]);
  }
  const Lanes value = range->observed == OBSERVE_RAPIDITY_GAP
                          ? magnitude(y[0] - y[1])
                          : lanes_min(magnitude(y[0]), magnitude(y[1]));
  return lanes_choose(y[0] * y[1] > 0, every_lane(-1), value);
}

PORTABLE Lanes observe(const CutRange *range, const CutPoint *point) {
  const int i = next_leg(range->legs, -1), j = next_leg(range->legs, i);
  const double *mass = point->mass;
  switch (range->observed) {
  case OBSERVE_PT:
    return pt_of_sum(point, range->legs);
  case OBSERVE_RANKED_PT:
  case OBSERVE_HT:
    return of_hardest(range, point);
  case OBSERVE_ENERGY:
    return point->p[i].e;
  case OBSERVE_RAPIDITY:
    return magnitude(point->y[i]);
  case OBSERVE_DISTANCE:
    return lanes_sqrt(squared_distance(point, i, j));
  case OBSERVE_VETOED_MASS:
    return lanes_sqrt(twice_product(point, i, j) + (mass[i] * mass[i] + mass[j] * mass[j]));
  default:
    return of_tagging_pair(range, point);
  }
}

PORTABLE LaneMask passes_ranges(const Cuts *cuts, const CutPoint *point) {
  LaneMask passes = every_lane(1) > 0, meets_one = every_lane(0) > 0;
  int has_alternatives = 0;
  for (int k = 0; k < cuts->range_count; k++) {
    const CutRange *range = &cuts->ranges[k];
    const Lanes value = observe(range, point);
    LaneMask meets = (value >= range->least) & (value <= range->most);
    if (range->observed == OBSERVE_VETOED_MASS)
      meets = (value <= range->least) | (value >= range->most);
    has_alternatives |= range->is_alternative;
    if (range->is_alternative)
      meets_one |= meets;
    else
      passes &= meets;
  }
  if (has_alternatives)
    passes &= meets_one;
  return passes;
}

/* ---- Isolation */

/* Unlike the other distances, this one is in the pseudorapidity of the partons' rest frame. */
PORTABLE Lanes isolation_distance(const CutPoint *point, int photon, int leg) {
  Momentum p = point->p[leg];
  Lanes apart = point->y[photon] - point->y[leg];
  if (point->mass[photon] > 0 || point->mass[leg] > 0) {
    Momentum own = point->p[photon];
    own.e = momentum_size(own);
    p.e = momentum_size(p);
    apart = rapidity(own, 0) - rapidity(p, 0);
  }
  return lanes_sqrt(squared(apart) + squared(azimuth_between(point->p[photon], p)));
}

PORTABLE Lanes sine_of_half(Lanes angle) {
  Lanes sine, cosine;
  portable_sincos(angle * (0.25 / PI), &sine, &cosine);
  return sine;
}

/* The share of a photon's pT that may lie within this distance of it. */
PORTABLE Lanes allowed_share(const Isolation *isolation, Lanes distance) {
  const Lanes radius = every_lane(isolation->radius);
  const Lanes ratio = sine_of_half(lanes_min(distance, radius)) / sine_of_half(radius);
  const Lanes exponent = 2 * isolation->power * portable_log(positive(ratio));
  return isolation->fraction * exponential(lanes_max(exponent, every_lane(-600)));
}

/* The sum grows only where a partner is, so only those distances need to be tested. */
PORTABLE LaneMask is_isolated(const Isolation *isolation, const CutPoint *point, int photon,
                              unsigned partners) {
  LaneMask passes = every_lane(1) > 0;
  Lanes distance[MAX_LEGS];
  EACH_LEG(i, partners) {
    distance[i] = isolation_distance(point, photon, i);
  }
  EACH_LEG(i, partners) {
    if (!any_lane(distance[i] <= isolation->radius))
      continue;
    Lanes inside = every_lane(0);
    EACH_LEG(j, partners) {
      inside += lanes_choose(distance[j] <= distance[i], point->pt[j], every_lane(0));
    }
    passes &= (distance[i] > isolation->radius) |
              (inside <= point->pt[photon] * allowed_share(isolation, distance[i]));
  }
  return passes;
}

/* ---- All of them */

PORTABLE LaneMask passes_further_cuts(const Cuts *cuts, const CutPoint *point) {
  LaneMask passes = passes_ranges(cuts, point);
  const Isolation *isolation = &cuts->isolation;
  EACH_LEG(photon, isolation->photons) {
    for (int kind = 0; kind < 2; kind++)
      passes &= is_isolated(isolation, point, photon, isolation->partners[kind] & ~(1U << photon));
  }
  if (cuts->merging.least_kt > 0)
    passes &= passes_kt(&cuts->merging, point);
  if (cuts->merging.least_lund_pt > 0)
    passes &= passes_lund_pt(&cuts->merging, point);
  return passes;
}

#endif
