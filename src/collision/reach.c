#include "collision/reach.h"

#include "phasespace/bounds.h"
#include "support/bits.h"

/* The least value of 2 p_i.p_j that the masses and the cuts on pT, distance and pair mass allow. */
static double least_product(const Reach *reach, int i, int j) {
  const Cuts *cuts = reach->cuts;
  const double *mass = reach->group->mass;
  const double chord = 2 * sin(fmin(cuts->least_distance[i][j], M_PI) / 2);
  const double pair = cuts->least_mass[i][j];
  return fmax(2 * mass[i] * mass[j] + cuts->least_pt[i] * cuts->least_pt[j] * chord * chord,
              pair * pair - mass[i] * mass[i] - mass[j] * mass[j]);
}

/* The least masses of all subsets of `legs` must be known already. */
static double least_mass(const Reach *reach, unsigned legs) {
  const double *mass = reach->group->mass;
  if (bit_count(legs) == 1)
    return mass[lowest_bit(legs)];
  double squared = 0;
  for (unsigned rest = legs; rest; rest &= rest - 1) {
    squared += mass[lowest_bit(rest)] * mass[lowest_bit(rest)];
    for (unsigned later = rest & (rest - 1); later; later &= later - 1)
      squared += least_product(reach, lowest_bit(rest), lowest_bit(later));
  }
  double least = sqrt(squared);
  for (unsigned part = (legs - 1) & legs; part; part = (part - 1) & legs)
    least = fmax(least, reach->least_mass[part] + reach->least_mass[legs & ~part]);
  for (int k = 0; k < reach->cuts->window_count; k++)
    if (reach->cuts->windows[k].legs == legs)
      least = fmax(least, reach->cuts->windows[k].least);
  return least;
}

Reach reach_find(const sk_collision *collision, const Group *group, const Cuts *cuts) {
  Reach reach = {collision, group, cuts, ((1U << group->process.legs) - 1) & ~BEAM_LEGS, {0}};
  for (unsigned legs = 1; legs <= reach.outgoing; legs++)
    if (!(legs & BEAM_LEGS))
      reach.least_mass[legs] = least_mass(&reach, legs);
  return reach;
}

static double summed_pt(const Reach *reach, unsigned legs) {
  double sum = 0;
  for (; legs; legs &= legs - 1)
    sum += reach->cuts->least_pt[lowest_bit(legs)];
  return sum;
}

static double least_mass_with(const Reach *reach, unsigned legs, MassCondition condition) {
  return fmax(reach->least_mass[legs], reach->least_mass[legs & ~condition.legs] + condition.mass);
}

/* Every leg has at least its transverse mass as energy, and the other legs must balance its pT. */
double reach_energy(const Reach *reach, unsigned legs, MassCondition condition) {
  const unsigned others = legs & ~condition.legs;
  const double condition_pt = condition.mass > 0 ? 0 : summed_pt(reach, condition.legs);
  double sum = hypot(condition.mass, condition_pt), inner = 0;
  double least = fmax(least_mass_with(reach, legs, condition),
                      sum + hypot(reach->least_mass[others], condition_pt));
  for (unsigned rest = legs; rest; rest &= rest - 1) {
    const int leg = lowest_bit(rest);
    const double pt = reach->cuts->least_pt[leg];
    const double transverse = hypot(reach->group->mass[leg], pt);
    const double recoil = least_mass_with(reach, legs & ~(1U << leg),
                                          has_bit(others, leg) ? condition : (MassCondition){0});
    least = fmax(least, transverse + hypot(recoil, pt));
    *(has_bit(others, leg) ? &sum : &inner) += transverse;
  }
  least = fmax(least, energy_for_pt_ranges(reach->cuts, reach->least_mass, legs));
  if (legs == reach->outgoing)
    least = fmax(least, energy_for_energy_ranges(reach->cuts, reach->least_mass, legs));
  return fmax(least, sum + fmax(0, inner - hypot(condition.mass, condition_pt)));
}

static bool fits_windows(const Reach *reach, unsigned legs, MassCondition condition) {
  for (int k = 0; k < reach->cuts->window_count; k++) {
    const MassWindow *window = &reach->cuts->windows[k];
    const unsigned held = window->legs & legs;
    const double least =
        least_mass_with(reach, held, condition.legs & ~held ? (MassCondition){0} : condition);
    if (least >= window->most || (bit_count(held) < 2 && least < window->least))
      return false;
    if (held == legs &&
        (collision_energy_varies(reach->collision) ? reach_energy(reach, legs, condition)
                                                   : reach->collision->sqrts) >= window->most)
      return false;
  }
  return true;
}

bool reach_allows(const Reach *reach, unsigned legs, MassCondition condition) {
  const double sqrts = reach->collision->sqrts;
  const double energy = reach_energy(reach, legs, condition);
  if (!legs || reach->cuts->rejects_all || !fits_windows(reach, legs, condition))
    return false;
  if (bit_count(legs) > 1 && legs != condition.legs)
    return energy < sqrts;
  const double mass = condition.legs ? condition.mass : reach->least_mass[legs];
  return energy <= mass && mass > reach->group->mass[0] + reach->group->mass[1] &&
         (collision_energy_varies(reach->collision) ? mass < sqrts : mass == sqrts);
}

static Recoil two_bodies(double sqrts, double mass, double other_mass) {
  const double energy = (sqrts + (mass - other_mass) * (mass + other_mass) / sqrts) / 2;
  return (Recoil){energy, sqrt((energy - mass) * (energy + mass))};
}

Recoil reach_recoil(const Reach *reach, int leg, double other_mass) {
  return two_bodies(reach->collision->sqrts, reach->group->mass[leg], other_mass);
}

bool reach_recoil_passes(const Reach *reach, int leg, double other_mass, double cosine) {
  const double *mass = reach->group->mass;
  const Recoil recoil = reach_recoil(reach, leg, other_mass);
  const double pt = recoil.momentum * sqrt(1 - cosine * cosine);
  const double transverse = hypot(mass[leg], pt);
  const double most = reach->cuts->most_rapidity[leg];
  if (pt < reach->cuts->least_pt[leg] || (most > 0 && transverse == 0))
    return false;
  const Recoil beam = reach_recoil(reach, 0, mass[1]);
  const double energy = reach->collision->beams[0].energy;
  const double boost =
      log((energy + sqrt((energy - mass[0]) * (energy + mass[0]))) / (beam.energy + beam.momentum));
  return most == 0 || fabs(boost + asinh(recoil.momentum * cosine / transverse)) <= most;
}
