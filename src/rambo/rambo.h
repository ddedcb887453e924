/* RAMBO, which draws momenta uniformly in phase space (Kleiss, Stirling and Ellis, Comput. Phys.
 * Commun. 40 (1986) 359).
 *
 * Each outgoing leg turns four uniform numbers into an isotropic massless momentum. The momenta are
 * boosted to their common rest frame. Their three-momenta are then scaled by one factor, so that
 * the energies, with the legs' masses, add up to sqrt(s). Massless events, such as those of g g > g
 * g g, all have the same weight; with masses the weight varies. The work is done in units of
 * sqrt(s), which keeps every intermediate value in range. */
#ifndef SIGMAKIN_RAMBO_RAMBO_H
#define SIGMAKIN_RAMBO_RAMBO_H

#include "lanes/elementary.h"
#include "lanes/layout.h"

enum { RAMBO_MAX_OUTGOING = 11 };

/* The constants that all events of a batch share; see setup.h. */
typedef struct {
  double sqrts;
  double beam_energy[2], beam_momentum; /* in GeV */
  double mass[RAMBO_MAX_OUTGOING];      /* in units of sqrt(s), like the next two */
  double kinetic_energy;                /* 1 - sum of masses */
  double momentum_bound;                /* sqrt(1 - (sum of masses)^2) >= sum of |p| */
  double massless_log_weight;
  int massive; /* 0 if all outgoing legs are massless */
} RamboSetup;

typedef struct {
  Lanes e, x, y, z;
} Momentum;

PORTABLE Momentum isotropic_momentum(Paged random, u64 event, int leg) {
  const Lanes cos_theta = 2 * load_lanes(random, event, 4 * leg) - 1;
  const Lanes sin_theta = lanes_sqrt((1 - cos_theta) * (1 + cos_theta));
  Lanes sin_phi, cos_phi;
  portable_sincos(load_lanes(random, event, 4 * leg + 1), &sin_phi, &cos_phi);
  const Lanes e = -portable_log(load_lanes(random, event, 4 * leg + 2) *
                                load_lanes(random, event, 4 * leg + 3));
  const Momentum p = {e, e * sin_theta * sin_phi, e * sin_theta * cos_phi, e * cos_theta};
  return p;
}

PORTABLE Momentum total_momentum(const Momentum *p, int count) {
  const Lanes zero = {0};
  Momentum sum = {zero, zero, zero, zero};
  UNROLLED for (int i = 0; i < count; i++) {
    sum.e += p[i].e;
    sum.x += p[i].x;
    sum.y += p[i].y;
    sum.z += p[i].z;
  }
  return sum;
}

PORTABLE void boost_to_rest(Momentum *p, int count) {
  const Momentum sum = total_momentum(p, count);
  const Lanes mass = lanes_sqrt(sum.e * sum.e - (sum.x * sum.x + sum.y * sum.y + sum.z * sum.z));
  const Lanes inverse_mass = 1 / mass, inverse_mass_plus_energy = 1 / (mass + sum.e);
  UNROLLED for (int i = 0; i < count; i++) {
    const Lanes e =
        (sum.e * p[i].e - (sum.x * p[i].x + sum.y * p[i].y + sum.z * p[i].z)) * inverse_mass;
    const Lanes shift = (p[i].e + e) * inverse_mass_plus_energy;
    p[i].e = e;
    p[i].x -= shift * sum.x;
    p[i].y -= shift * sum.y;
    p[i].z -= shift * sum.z;
  }
}

/* A large boost loses digits. This shares out the remaining total three-momentum among the legs,
 * and recomputes their energies, so that even such events conserve momentum and are on shell to
 * rounding. */
PORTABLE void remove_boost_error(Momentum *p, int count) {
  const Momentum sum = total_momentum(p, count);
  const Lanes inverse_energy = 1 / sum.e;
  UNROLLED for (int i = 0; i < count; i++) {
    const Lanes share = p[i].e * inverse_energy;
    p[i].x -= share * sum.x;
    p[i].y -= share * sum.y;
    p[i].z -= share * sum.z;
    p[i].e = lanes_sqrt(p[i].x * p[i].x + p[i].y * p[i].y + p[i].z * p[i].z);
  }
}

/* Returns one step of Newton's method, as a fraction of `scale`, towards the factor on the massless
 * momenta that gives the right total energy with masses. The energy is convex in the factor, so the
 * iteration descends steadily from above. It sums kinetic energies, k^2 / (E + m), which do not
 * cancel near threshold. */
PORTABLE Lanes newton_step(const RamboSetup *setup, const Momentum *p, int count, Lanes scale) {
  Lanes kinetic_energy = {0}, slope = {0};
  UNROLLED for (int i = 0; i < count; i++) {
    const double m = setup->mass[i];
    const Lanes k = scale * p[i].e, e = lanes_sqrt(k * k + m * m);
    const Lanes ratio = k * k / (e * (e + m));
    kinetic_energy += ratio * e;
    slope += ratio * (e + m);
  }
  return (kinetic_energy - setup->kinetic_energy) / slope;
}

/* The intermediate values of LANES events. */
typedef struct {
  Momentum p[RAMBO_MAX_OUTGOING];
  Lanes scale, weight_factor;
} RamboLanes;

/* Iterates until every event of the group has converged. One that has is no longer updated, so that
 * its bits do not depend on the events in the other lanes. */
PORTABLE void find_massive_scales(const RamboSetup *setup, RamboLanes *group, int count) {
  LaneMask moving[GROUP_VECTORS];
  EACH_VECTOR {
    group[v].scale *= setup->momentum_bound;
    moving[v] = every_lane(1) > 0;
  }
  for (int iteration = 0, unfinished = 1; unfinished && iteration < 64; iteration++) {
    unfinished = 0;
    EACH_VECTOR {
      const Lanes scale = group[v].scale, step = newton_step(setup, group[v].p, count, scale);
      group[v].scale = lanes_choose(moving[v], scale - scale * step, scale);
      moving[v] &= step > 1e-8; /* else the next step would be below rounding */
      unfinished |= any_lane(moving[v]);
    }
  }
}

/* Puts the scaled momenta on their mass shells, and returns the factor on the weight. */
PORTABLE Lanes give_masses(const RamboSetup *setup, Momentum *p, int count, Lanes scale) {
  Lanes sum_k = {0}, sum_k_times_speed = {0}, factor = every_lane(1);
  UNROLLED for (int i = 0; i < count; i++) {
    const double m = setup->mass[i];
    const Lanes k = scale * p[i].e;
    p[i].e = lanes_sqrt(k * k + m * m);
    const Lanes speed = k / p[i].e;
    sum_k += k;
    sum_k_times_speed += k * speed;
    factor *= speed;
  }
  UNROLLED for (int power = 0; power < 2 * count - 3; power++) {
    factor *= sum_k;
  }
  return factor / sum_k_times_speed;
}

PORTABLE void store_momentum(Paged momenta, u64 event, int leg, Momentum p) {
  store_lanes(momenta, event, 4 * leg, p.e);
  store_lanes(momenta, event, 4 * leg + 1, p.x);
  store_lanes(momenta, event, 4 * leg + 2, p.y);
  store_lanes(momenta, event, 4 * leg + 3, p.z);
}

PORTABLE void store_events(const RamboSetup *setup, const RamboLanes *lanes, int outgoing,
                           Paged momenta, double *log_weights, u64 event) {
  Lanes log_weight = every_lane(setup->massless_log_weight);
  if (setup->massive)
    log_weight += portable_log(lanes->weight_factor);
  *(Lanes *)(log_weights + event) = log_weight;

  const int incoming = momenta.width / 4 - outgoing;
  UNROLLED for (int i = 0; i < incoming; i++) {
    const Momentum beam = {every_lane(setup->beam_energy[i]), every_lane(0), every_lane(0),
                           every_lane((1 - 2 * i) * setup->beam_momentum)};
    store_momentum(momenta, event, i, beam);
  }
  const Lanes to_gev = lanes->scale * setup->sqrts;
  const Lanes energy_to_gev = setup->massive ? every_lane(setup->sqrts) : to_gev;
  UNROLLED for (int i = 0; i < outgoing; i++) {
    const Momentum p = lanes->p[i];
    const Momentum q = {energy_to_gev * p.e, to_gev * p.x, to_gev * p.y, to_gev * p.z};
    store_momentum(momenta, event, incoming + i, q);
  }
}

/* Makes the momenta and the logarithms of the weights of GROUP_EVENTS events, from `event` on. The
 * arrays' widths give the numbers of legs: `random` has four numbers for each outgoing leg, and
 * `momenta` four for every leg. */
PORTABLE void rambo_event(const RamboSetup *setup, Paged random, Paged momenta, double *log_weights,
                          u64 event) {
  const int outgoing = random.width / 4;
  RamboLanes group[GROUP_VECTORS];
  UNROLLED for (int i = 0; i < outgoing; i++) {
    EACH_VECTOR group[v].p[i] = isotropic_momentum(random, event + (u64)v * LANES, i);
  }
  EACH_VECTOR boost_to_rest(group[v].p, outgoing);
  EACH_VECTOR remove_boost_error(group[v].p, outgoing);
  EACH_VECTOR group[v].scale = 1 / total_momentum(group[v].p, outgoing).e;
  if (setup->massive) {
    find_massive_scales(setup, group, outgoing);
    EACH_VECTOR group[v].weight_factor = give_masses(setup, group[v].p, outgoing, group[v].scale);
  }
  EACH_VECTOR store_events(setup, &group[v], outgoing, momenta, log_weights,
                           event + (u64)v * LANES);
}

#endif
