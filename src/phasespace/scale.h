/* The scale of an event, for its parton densities, its alpha_s and its shower. */
#ifndef SIGMAKIN_PHASESPACE_SCALE_H
#define SIGMAKIN_PHASESPACE_SCALE_H

#include "phasespace/acceptance.h"

PORTABLE Lanes squared_transverse_mass(Momentum p, double mass) {
  return mass * mass + p.x * p.x + p.y * p.y;
}

/* A resonance has a larger transverse mass than its products, so those need not be left out. */
PORTABLE Lanes largest_transverse_mass(const ScaleInputs *inputs, const double *mass,
                                       const Momentum *p, int legs) {
  Lanes largest = every_lane(0);
  UNROLLED for (int i = 2; i < legs; i++) {
    largest = lanes_max(largest, squared_transverse_mass(p[i], mass[i]));
  }
  for (int k = 0; k < inputs->resonance_count; k++) {
    const Momentum sum = summed_momentum(inputs->resonances[k].legs, p, legs);
    const LaneMask counts = is_in_window(inputs->resonances[k], sum);
    largest = lanes_choose(counts, lanes_max(largest, (sum.e + sum.z) * (sum.e - sum.z)), largest);
  }
  return lanes_sqrt(largest);
}

/* The momenta are in the rest frame of legs 0 and 1. */
PORTABLE Lanes event_scale(ScaleKind kind, const ScaleInputs *inputs, const double *mass,
                           const Momentum *p, int legs) {
  if (kind == SCALE_FIXED)
    return every_lane(inputs->fixed);
  if (kind == SCALE_SQRT_S)
    return p[0].e + p[1].e;
  if (kind == SCALE_LARGEST_MT)
    return largest_transverse_mass(inputs, mass, p, legs);
  Lanes sum = every_lane(0);
  UNROLLED for (int i = 2; i < legs; i++) {
    sum += 0.5 * lanes_sqrt(squared_transverse_mass(p[i], mass[i]));
  }
  return sum;
}

#endif
