/* A quick test of whether an event could be a physical one, for whole arrays. The host and GPUs
 * both compile it. plan/momenta.c explains the tolerances, and finds the words for a refusal. */
#ifndef SIGMAKIN_BACKEND_PHYSICAL_INC
#define SIGMAKIN_BACKEND_PHYSICAL_INC

#include "lanes/layout.h"
#include "support/legs.h"

#define PRINTING_ERROR 5e-6
#define ARITHMETIC_ERROR 1e-13

/* What a collision's beams ask of the incoming legs. */
typedef struct {
  int applies; /* 1 if leg 0 must meet leg 1 along +z */
  /* Their total E + pz and E - pz, where the beam that gives it has no density; else 0. */
  double light_cone[2];
} BeamRule;

typedef struct {
  int legs, incoming;
  BeamRule beams;
  double mass[MAX_LEGS];
} EventRule;

/* The tolerances are a little wider than those of plan/momenta.c, which therefore finds a fault in
 * any event that fails here. */
PORTABLE int momenta_are_physical(const EventRule *rule, Paged momenta, u64 event) {
  double energy = 0, balance[4] = {0}, slack[4] = {0};
  for (int leg = 0; leg < rule->legs; leg++)
    energy += paged_load(momenta, event, 4 * leg);
  int passes = 1;
  /* Unrolled, a GPU reads the masses without a copy in local memory. */
  UNROLLED for (int leg = 0; leg < MAX_LEGS; leg++) {
    if (leg >= rule->legs)
      break;
    double excess = -rule->mass[leg] * rule->mass[leg], tolerance = 0;
    UNROLLED_ON_HOST_TOO for (int mu = 0; mu < 4; mu++) {
      const double x = paged_load(momenta, event, 4 * leg + mu);
      const double error = 1.001 * (PRINTING_ERROR * fabs(x) + ARITHMETIC_ERROR * energy);
      passes &= x - x == 0 && (mu > 0 || x > 0);
      excess += mu ? -x * x : x * x;
      tolerance += (2 * fabs(x) + error) * error;
      balance[mu] += leg < rule->incoming ? x : -x;
      slack[mu] += error;
    }
    passes &= !(fabs(excess) > tolerance);
  }
  UNROLLED_ON_HOST_TOO for (int mu = 0; mu < 4; mu++) {
    passes &= !(fabs(balance[mu]) > slack[mu]);
  }
  return passes;
}

PORTABLE int follows_beams(Paged momenta, u64 event) {
  const double first = paged_load(momenta, event, 0), second = paged_load(momenta, event, 4);
  double across = 0;
  for (int mu = 1; mu < 3; mu++)
    across += fabs(paged_load(momenta, event, mu)) + fabs(paged_load(momenta, event, 4 + mu));
  return across <= PRINTING_ERROR * (first + second) &&
         paged_load(momenta, event, 3) * second > paged_load(momenta, event, 7) * first;
}

PORTABLE int has_beams_energy(BeamRule beams, Paged momenta, u64 event) {
  const double energy = paged_load(momenta, event, 0) + paged_load(momenta, event, 4);
  const double along = paged_load(momenta, event, 3) + paged_load(momenta, event, 7);
  int fits = 1;
  UNROLLED for (int side = 0; side < 2; side++) fits &=
      beams.light_cone[side] == 0 || fabs(energy + (side ? -along : along) -
                                          beams.light_cone[side]) <= 4 * PRINTING_ERROR * energy;
  return fits;
}

/* `alpha_s` may have no data. */
PORTABLE int event_is_physical(const EventRule *rule, Paged momenta, Paged alpha_s, u64 event) {
  const double coupling = alpha_s.data ? paged_load(alpha_s, event, 0) : 1;
  return momenta_are_physical(rule, momenta, event) && coupling > 0 && coupling - coupling == 0 &&
         (!rule->beams.applies ||
          (follows_beams(momenta, event) && has_beams_energy(rule->beams, momenta, event)));
}

#endif
