/* The scale of an event: that at which its parton densities and alpha_s are evaluated, or at which
 * its parton shower starts. */
#ifndef SIGMAKIN_PHASESPACE_SCALE_H
#define SIGMAKIN_PHASESPACE_SCALE_H

#include "phasespace/acceptance.h"

/* Most jobs need no density in closed form, no second set, no fixed scale for a
 * beam, no SCALE_ET and no damping. Their GPU sampler is compiled with this as 1, to save its
 * registers. */
#ifndef ONLY_PLAIN
#define ONLY_PLAIN 0
#endif

PORTABLE Lanes squared_transverse_mass(FourVector p, double mass) {
  return mass * mass + squared(rounded(p.x)) + squared(rounded(p.y));
}

/* Returns sqrt(s) of the partons. All momenta in this file are in the rest frame of legs 0 and
 * 1. */
PORTABLE Lanes partons_energy(const FourVector *p) {
  return rounded(p[0].e) + rounded(p[1].e);
}

/* Returns the largest transverse mass of any outgoing leg or resonance. A resonance's exceeds those
 * of its decay products, so the products need not be excluded. */
PORTABLE Lanes largest_transverse_mass(const ScaleInputs *inputs, const double *mass,
                                       const FourVector *p, int legs) {
  Lanes largest = every_lane(inputs->least * inputs->least);
  UNROLLED for (int i = 2; i < legs; i++) {
    largest = lanes_max(largest, squared_transverse_mass(p[i], mass[i]));
  }
  for (int k = 0; k < inputs->resonance_count; k++) {
    const FourVector sum = summed_momentum(inputs->resonances[k].legs, p, legs);
    const LaneMask counts = is_in_window(inputs->resonances[k], sum);
    const Lanes own = rounded(real_add(sum.e, sum.z)) * rounded(real_subtract(sum.e, sum.z));
    largest = lanes_choose(counts, lanes_max(largest, own), largest);
  }
  return lanes_sqrt(largest);
}

PORTABLE Lanes transverse_energy(Momentum p) {
  const Lanes across = squared(p.x) + squared(p.y);
  return p.e * lanes_sqrt(across / positive(across + squared(p.z)));
}

PORTABLE Lanes event_scale(ScaleKind kind, const ScaleInputs *inputs, const double *mass,
                           const FourVector *p, int legs) {
  if (kind == SCALE_FIXED)
    return every_lane(inputs->fixed);
  if (kind == SCALE_SQRT_S)
    return partons_energy(p);
  if (kind == SCALE_LARGEST_MT || kind == SCALE_CLUSTERED)
    return largest_transverse_mass(inputs, mass, p, legs);
  Lanes sum = every_lane(0);
  UNROLLED for (int i = 2; i < legs; i++) {
    sum += !ONLY_PLAIN && kind == SCALE_ET ? transverse_energy(rounded_vector(p[i]))
                                           : lanes_sqrt(squared_transverse_mass(p[i], mass[i]));
  }
  return (kind == SCALE_HALF_HT ? 0.5 : 1) * sum;
}

/* In GeV: the scale of alpha_s, and that of the density of each incoming leg. */
typedef struct {
  Lanes renormalisation, factorisation[2];
} PointScales;

/* `swapped` is 1 where leg 0 comes from the second beam, and else 0. It selects by multiplying,
 * because a mask made of it here crashes GCC 12 on SSE2. */
PORTABLE PointScales apply_scale_rule(const ScaleRule *rule, PointScales plain, Lanes swapped) {
  PointScales scales;
  scales.renormalisation = rule->factor * plain.renormalisation;
  if (rule->renormalisation > 0)
    scales.renormalisation = every_lane(rule->renormalisation);
  UNROLLED_ON_HOST_TOO for (int leg = 0; leg < 2; leg++) {
    const Lanes fixed =
        swapped * rule->factorisation[1 - leg] + (1 - swapped) * rule->factorisation[leg];
    scales.factorisation[leg] = rule->factor * plain.factorisation[leg];
    if (!ONLY_PLAIN)
      scales.factorisation[leg] = lanes_choose(fixed > 0, fixed, scales.factorisation[leg]);
  }
  return scales;
}

#endif
