#include "rambo/reshuffle.h"

#include "process/process.h"
#include "support/bits.h"

#include <math.h>
#include <string.h>

/* A resonance keeps its mass only if m^2 exceeds this fraction of E^2. Momenta in a file may have
 * only six digits, which leave a smaller m^2 too uncertain. */
static const double least_kept_mass_squared = 1e-4;

void momenta_add_up(const double (*momentum)[4], unsigned set, double *sum) {
  memset(sum, 0, 4 * sizeof *sum);
  for (; set; set &= set - 1)
    for (int mu = 0; mu < 4; mu++)
      sum[mu] += momentum[lowest_bit(set)][mu];
}

static void add_up(const Kinematics *event, unsigned set, double *sum) {
  momenta_add_up((const double(*)[4])event->momentum, set, sum);
}

/* Boosts the legs out of the rest frame of `frame` if `direction` is 1, and into it if that is
 * -1. */
static void boost(double (*momentum)[4], unsigned set, const double *frame, double direction) {
  const double mass = sqrt(mass_squared(frame));
  for (; set; set &= set - 1) {
    double *p = momentum[lowest_bit(set)];
    const double along = direction * (frame[1] * p[1] + frame[2] * p[2] + frame[3] * p[3]);
    const double energy = (frame[0] * p[0] + along) / mass;
    const double shift = direction * (p[0] + energy) / (frame[0] + mass);
    for (int mu = 1; mu < 4; mu++)
      p[mu] += shift * frame[mu];
    p[0] = energy;
  }
}

void momenta_enter_rest_frame(double (*momentum)[4], unsigned set, const double *frame) {
  boost(momentum, set, frame, -1);
}

/* What is scaled as one particle: a leg, or a resonance. */
typedef struct {
  unsigned legs;
  double momentum[4], mass;
} Subsystem;

/* Returns the subsystem that holds the first leg of `rest`. That is the largest resonance with this
 * leg that lies within `rest` and is not the whole `set`, or else the leg alone. */
static Subsystem next_part(const Kinematics *event, unsigned set, unsigned rest) {
  const int leg = lowest_bit(rest);
  Subsystem part = {.legs = 1U << leg, .mass = event->mass[leg]};
  for (int k = 0; k < event->resonance_count; k++) {
    const unsigned held = event->resonances[k];
    if (!has_bit(held, leg) || held & ~rest || held == set ||
        bit_count(held) <= bit_count(part.legs))
      continue;
    double sum[4];
    add_up(event, held, sum);
    if (mass_squared(sum) > least_kept_mass_squared * sum[0] * sum[0])
      part = (Subsystem){.legs = held, .mass = sqrt(mass_squared(sum))};
  }
  add_up(event, part.legs, part.momentum);
  return part;
}

/* Finds, by Newton's method, the factor on all three-momenta that makes the energies add up to
 * `energy`. Returns NaN if there is none. */
static double find_scale(const Subsystem *parts, int count, double energy) {
  double scale = 1;
  for (int step = 0; step < 100 && scale > 0; step++) {
    double excess = -energy, slope = 0;
    for (int k = 0; k < count; k++) {
      const double p2 = space_squared(parts[k].momentum);
      const double own = sqrt(parts[k].mass * parts[k].mass + scale * scale * p2);
      excess += own;
      slope += scale * p2 / own;
    }
    if (fabs(excess) <= 2e-15 * energy)
      return scale;
    scale -= excess / slope;
  }
  return NAN;
}

double reshuffle(const Kinematics *event, unsigned set, const double *sum) {
  if (bit_count(set) == 1) {
    memcpy(event->momentum[lowest_bit(set)], sum, 4 * sizeof *sum);
    return 1;
  }
  /* After a large boost, rounding leaves the legs some total momentum, which a second boost
   * removes. */
  for (int pass = 0; pass < 2; pass++) {
    double old_sum[4];
    add_up(event, set, old_sum);
    boost(event->momentum, set, old_sum, -1);
  }
  Subsystem parts[MAX_LEGS];
  int count = 0;
  for (unsigned rest = set; rest; rest &= ~parts[count++].legs)
    parts[count] = next_part(event, set, rest);
  const double scale = find_scale(parts, count, sqrt(mass_squared(sum)));
  for (int k = 0; k < count; k++) {
    double *p = parts[k].momentum;
    for (int mu = 1; mu < 4; mu++)
      p[mu] *= scale;
    p[0] = sqrt(parts[k].mass * parts[k].mass + space_squared(p));
    if (isnan(scale) || isnan(reshuffle(event, parts[k].legs, p)))
      return NAN;
  }
  boost(event->momentum, set, sum, 1);
  return scale;
}
