/* Keeps |M|^2 gauge invariant where a resonance with a plain width would not.
 *
 * Both methods evaluate a gauge-invariant amplitude, and multiply it by the resonances'
 * Breit-Wigner shapes afterwards. The pole approximation moves the momenta of a decay chain until
 * each parent is on its mass shell. The overall-factor scheme evaluates the amplitude with almost
 * no widths. pole_scheme.c says when each is used. */
#ifndef SIGMAKIN_PHASESPACE_ON_POLES_H
#define SIGMAKIN_PHASESPACE_ON_POLES_H

#include "phasespace/four_vector.h"
#include "phasespace/kinematics.h"

/* Returns the squared propagator with the full width, divided by that with a `fraction` of the
 * width. */
PORTABLE Lanes width_factor(Pole pole, double fraction, Lanes s) {
  const Lanes offset = squared(s - pole.mass * pole.mass);
  const double spread = pole.mass * pole.width * pole.mass * pole.width;
  return (offset + fraction * fraction * spread) / (offset + spread);
}

/* Returns the factor by which to scale the three-momenta of a body's products, in its rest frame,
 * so that their energies add up to the mass `whole`. The sum is convex in the factor, so Newton's
 * method, started from an upper bound, cannot overshoot. */
PORTABLE Real momentum_scale(const PoleScheme *scheme, int parent, const FourVector *in_parent,
                             const Real *mass, Real whole) {
  Lanes masses = every_lane(0), momenta = every_lane(0);
  for (int k = parent + 1; k < scheme->body_count; k++)
    if (scheme->bodies[k].parent == parent) {
      masses += rounded(mass[k]);
      momenta += lanes_sqrt(rounded(spatial_product(in_parent[k], in_parent[k])));
    }
  Real scale =
      real_of(lanes_sqrt(positive(squared(rounded(whole)) - squared(masses))) / positive(momenta));
  for (int round = 0; round < 6 + REAL_PARTS; round++) {
    Real excess = real_negate(whole);
    Lanes slope = every_lane(0);
    for (int k = parent + 1; k < scheme->body_count; k++)
      if (scheme->bodies[k].parent == parent) {
        const Real half = real_multiply(scale, spatial_product(in_parent[k], in_parent[k]));
        const Real energy = real_sqrt(real_fma(scale, half, real_multiply(mass[k], mass[k])));
        excess = real_add(excess, energy);
        slope += rounded(half) / positive(rounded(energy));
      }
    scale = real_positive(real_subtract(scale, real_of(rounded(excess) / positive(slope))));
  }
  return scale;
}

/* Whether the body is heavier than its products. */
PORTABLE LaneMask can_decay(const PoleScheme *scheme, int parent, const Real *mass) {
  Lanes room = rounded(mass[parent]);
  for (int k = parent + 1; k < scheme->body_count; k++)
    if (scheme->bodies[k].parent == parent)
      room -= rounded(mass[k]);
  return room > 0;
}

/* Gives the bodies new masses, and keeps each one's direction in its parent's rest frame. */
PORTABLE void change_masses(const PoleScheme *scheme, const Real *old_mass, const Real *mass,
                            FourVector *p) {
  FourVector in_parent[MOST_BODIES];
  for (int k = 1; k < scheme->body_count; k++) {
    const int parent = scheme->bodies[k].parent;
    in_parent[k] = boosted(p[k], p[parent], old_mass[parent], -1);
  }
  for (int parent = 0; scheme->bodies[parent].legs & (scheme->bodies[parent].legs - 1); parent++) {
    const Real scale = momentum_scale(scheme, parent, in_parent, mass, mass[parent]);
    for (int k = parent + 1; k < scheme->body_count; k++)
      if (scheme->bodies[k].parent == parent) {
        const Real squared_mass = real_multiply(mass[k], mass[k]);
        const FourVector own = momentum_plus(at_rest(real_constant(0)), scale, in_parent[k]);
        p[k] = boosted(on_shell(own, squared_mass), p[parent], mass[parent], 1);
        p[k] = on_shell(p[k], squared_mass);
      }
  }
}

/* The pole approximation: moves the parents of a decay chain onto their mass shells, in the lanes
 * where the scheme asks for it. Returns the factor on |M|^2 that restores their Breit-Wigner
 * shapes. */
PORTABLE Lanes move_to_poles(const PoleScheme *scheme, int legs, FourVector *p) {
  const int first_leg = scheme->body_count - (legs - 2);
  FourVector momentum[MOST_BODIES];
  Real old_mass[MOST_BODIES], mass[MOST_BODIES];
  Lanes factor = every_lane(1);
  LaneMask moves = rounded(p[0].e) + rounded(p[1].e) > scheme->always_from;
  for (int k = 0; k < first_leg; k++) {
    const DecayBody *body = &scheme->bodies[k];
    momentum[k] = summed_momentum(body->legs, p, legs);
    mass[k] = old_mass[k] = real_sqrt(real_positive(minkowski(momentum[k], momentum[k])));
    if (!body->goes_to_pole)
      continue;
    const Pole pole = {body->legs, body->mass, body->width};
    mass[k] = real_constant(body->mass);
    moves |= rounded(old_mass[k]) > body->mass + scheme->widths_above * body->width;
    factor *= 1 - width_factor(pole, 0, squared(rounded(old_mass[k])));
  }
  if (!any_lane(moves))
    return every_lane(1);
  UNROLLED for (int leg = 2; leg < legs; leg++) {
    const double own = scheme->bodies[first_leg + leg - 2].mass;
    momentum[first_leg + leg - 2] = p[leg];
    mass[first_leg + leg - 2] = real_sqrt(real_constant(own * own));
  }
  /* If the energy is too low to put the parents on shell, there are no large cancellations to
   * protect, and the point stays as it is. A parent whose products outweigh its pole mass is far
   * from resonant, and its point gets the factor 0. */
  moves &= can_decay(scheme, 0, mass);
  LaneMask possible = moves;
  for (int k = 1; k < first_leg; k++)
    possible &= can_decay(scheme, k, mass);
  change_masses(scheme, old_mass, mass, momentum);
  UNROLLED for (int leg = 2; leg < legs; leg++) {
    p[leg] = momentum_choose(possible, momentum[first_leg + leg - 2], p[leg]);
  }
  return lanes_choose(moves, lanes_choose(possible, factor, every_lane(0)), every_lane(1));
}

/* Changes `p` into the momenta at which the kernel is to be evaluated, and returns the factor on
 * the kernel's value. The momenta are in the rest frame of legs 0 and 1. */
PORTABLE Lanes pole_scheme_apply(const PoleScheme *scheme, int legs, FourVector *p) {
  Lanes factor = scheme->body_count ? move_to_poles(scheme, legs, p) : every_lane(1);
  for (int k = 0; k < scheme->factored_count; k++) {
    const Pole pole = scheme->factored[k];
    factor *=
        width_factor(pole, FACTORED_WIDTH_FRACTION, invariant(summed_momentum(pole.legs, p, legs)));
  }
  return factor;
}

#endif
