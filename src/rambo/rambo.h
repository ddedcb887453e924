/* One event of RAMBO (Kleiss, Stirling and Ellis, Comput. Phys. Commun. 40 (1986) 359).
 *
 * Isotropic massless momenta are boosted to their rest frame. Their three-momenta are then scaled
 * by one factor, so that the energies, with masses, add up to sqrt(s). All of this is in units of
 * sqrt(s), which keeps every intermediate value in range. */
#ifndef SIGMAKIN_RAMBO_RAMBO_H
#define SIGMAKIN_RAMBO_RAMBO_H

#include "rambo/elementary.h"
#include "rambo/layout.h"

enum { RAMBO_MAX_OUTGOING = 8 };

/* What all events of a batch share. */
typedef struct {
  double sqrts;
  double beam_energy[2], beam_momentum; /* in GeV */
  double mass[RAMBO_MAX_OUTGOING];      /* in units of sqrt(s), like the next two */
  double kinetic_energy;                /* 1 - sum of masses */
  double momentum_bound;                /* sqrt(1 - (sum of masses)^2) >= sum of |p| */
  double massless_log_weight;
  int massive; /* 0 if all outgoing masses are */
} RamboSetup;

typedef struct {
  double e, x, y, z;
} Momentum;

PORTABLE Momentum isotropic_momentum(Paged random, u64 event, int leg) {
  const double cos_theta = 2 * paged_load(random, event, 4 * leg) - 1;
  const double sin_theta = sqrt((1 - cos_theta) * (1 + cos_theta));
  double sin_phi, cos_phi;
  portable_sincos(paged_load(random, event, 4 * leg + 1), &sin_phi, &cos_phi);
  const double e = -portable_log(paged_load(random, event, 4 * leg + 2) *
                                 paged_load(random, event, 4 * leg + 3));
  const Momentum p = {e, e * sin_theta * sin_phi, e * sin_theta * cos_phi, e * cos_theta};
  return p;
}

PORTABLE Momentum total_momentum(const Momentum *p, int count) {
  Momentum sum = {0, 0, 0, 0};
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
  const double mass = sqrt(sum.e * sum.e - (sum.x * sum.x + sum.y * sum.y + sum.z * sum.z));
  const double inverse_mass = 1 / mass, inverse_mass_plus_energy = 1 / (mass + sum.e);
  UNROLLED for (int i = 0; i < count; i++) {
    const double e =
        (sum.e * p[i].e - (sum.x * p[i].x + sum.y * p[i].y + sum.z * p[i].z)) * inverse_mass;
    const double shift = (p[i].e + e) * inverse_mass_plus_energy;
    p[i].e = e;
    p[i].x -= shift * sum.x;
    p[i].y -= shift * sum.y;
    p[i].z -= shift * sum.z;
  }
}

/* A large boost loses digits. Sharing out what is left of the total three-momentum, and taking the
 * energies anew, makes even those events conserved and on shell to rounding. */
PORTABLE void remove_boost_error(Momentum *p, int count) {
  const Momentum sum = total_momentum(p, count);
  const double inverse_energy = 1 / sum.e;
  UNROLLED for (int i = 0; i < count; i++) {
    const double share = p[i].e * inverse_energy;
    p[i].x -= share * sum.x;
    p[i].y -= share * sum.y;
    p[i].z -= share * sum.z;
    p[i].e = sqrt(p[i].x * p[i].x + p[i].y * p[i].y + p[i].z * p[i].z);
  }
}

/* The factor on massless momenta that gives the right total energy with masses. Newton's method
 * descends to it from above, as the energy is convex in it. Adding kinetic energies, k^2 / (E + m),
 * avoids cancellation near threshold. */
PORTABLE double massive_scale(const RamboSetup *setup, const Momentum *p, int count,
                              double massless_scale) {
  double scale = setup->momentum_bound * massless_scale;
  for (int iteration = 0; iteration < 64; iteration++) {
    double kinetic_energy = 0, slope = 0;
    UNROLLED for (int i = 0; i < count; i++) {
      const double m = setup->mass[i], k = scale * p[i].e, e = sqrt(k * k + m * m);
      const double ratio = k * k / (e * (e + m));
      kinetic_energy += ratio * e;
      slope += ratio * (e + m);
    }
    const double relative_step = (kinetic_energy - setup->kinetic_energy) / slope;
    scale -= scale * relative_step;
    if (!(relative_step > 1e-8)) /* the next step would be below rounding */
      break;
  }
  return scale;
}

/* Puts the scaled momenta on their mass shells, and returns the factor on the weight. */
PORTABLE double give_masses(const RamboSetup *setup, Momentum *p, int count, double scale) {
  double sum_k = 0, sum_k_times_speed = 0, factor = 1;
  UNROLLED for (int i = 0; i < count; i++) {
    const double m = setup->mass[i], k = scale * p[i].e;
    p[i].e = sqrt(k * k + m * m);
    const double speed = k / p[i].e;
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
  paged_store(momenta, event, 4 * leg, p.e);
  paged_store(momenta, event, 4 * leg + 1, p.x);
  paged_store(momenta, event, 4 * leg + 2, p.y);
  paged_store(momenta, event, 4 * leg + 3, p.z);
}

/* The widths of the arrays give the numbers of legs. */
PORTABLE void rambo_event(const RamboSetup *setup, Paged random, Paged momenta, double *log_weights,
                          u64 event) {
  const int outgoing = random.width / 4, incoming = momenta.width / 4 - outgoing;
  Momentum p[RAMBO_MAX_OUTGOING];
  UNROLLED for (int i = 0; i < outgoing; i++) {
    p[i] = isotropic_momentum(random, event, i);
  }
  boost_to_rest(p, outgoing);
  remove_boost_error(p, outgoing);

  double scale = 1 / total_momentum(p, outgoing).e, log_weight = setup->massless_log_weight;
  if (setup->massive) {
    scale = massive_scale(setup, p, outgoing, scale);
    log_weight += portable_log(give_masses(setup, p, outgoing, scale));
  }
  log_weights[event] = log_weight;

  UNROLLED for (int i = 0; i < incoming; i++) {
    const Momentum beam = {setup->beam_energy[i], 0, 0, (1 - 2 * i) * setup->beam_momentum};
    store_momentum(momenta, event, i, beam);
  }
  const double to_gev = scale * setup->sqrts,
               energy_to_gev = setup->massive ? setup->sqrts : to_gev;
  UNROLLED for (int i = 0; i < outgoing; i++) {
    const Momentum q = {energy_to_gev * p[i].e, to_gev * p[i].x, to_gev * p[i].y, to_gev * p[i].z};
    store_momentum(momenta, event, incoming + i, q);
  }
}

#endif
