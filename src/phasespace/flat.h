/* Flat phase space by RAMBO, which the option phase-space=rambo uses as a check on the channels. It
 * works on one event at a time, because RAMBO's constants depend on the partons' energy, which
 * differs between events. */
#ifndef SIGMAKIN_PHASESPACE_FLAT_H
#define SIGMAKIN_PHASESPACE_FLAT_H

#include "phasespace/splitting.h"

/* Draws the outgoing momenta, and returns their weight: the inverse of their density in
 * Lorentz-invariant phase space. */
PORTABLE double draw_flat(const double *mass, int outgoing, double s, Series series, u64 trial,
                          Momentum *p) {
  RamboSetup setup = {0};
  setup.sqrts = sqrt(s);
  double volume = 1 / (8 * PI), masses = 0;
  double random[4 * MOST_OUTGOING] = {0}, momenta[4 * MOST_OUTGOING] = {0}, log_weight;
  UNROLLED for (int i = 0; i < outgoing; i++) {
    series_uniforms(series, trial, USE_RAMBO + (u32)i, random + 4 * i);
    setup.mass[i] = mass[i] / setup.sqrts;
    masses += setup.mass[i];
    if (i >= 2)
      volume *= s / (16 * PI * PI * i * (i - 1));
  }
  setup.massive = masses > 0;
  setup.kinetic_energy = lanes_max(1 - masses, 1e-16);
  setup.momentum_bound = sqrt(setup.kinetic_energy * (2 - setup.kinetic_energy));
  const Paged from = {random, 4 * outgoing, 1, 8}, to = {momenta, 4 * outgoing, 1, 8};
  rambo_event(&setup, from, to, &log_weight, 0);
  UNROLLED for (int i = 0; i < outgoing; i++) {
    const Momentum leg = {momenta[4 * i], momenta[4 * i + 1], momenta[4 * i + 2],
                          momenta[4 * i + 3]};
    p[i] = leg;
  }
  return volume * exponential(log_weight);
}

#endif
