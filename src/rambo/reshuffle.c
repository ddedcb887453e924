#include "rambo/reshuffle.h"

#include "process/process.h"
#include "support/bits.h"

#include <math.h>
#include <string.h>

/* Of its energy's square. Six digits leave a resonance's smaller squared mass too uncertain. */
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

/* With `direction` 1, out of the rest frame of `frame`; with -1, into it. */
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

/* A leg, or a resonance. */
typedef struct {
  unsigned legs;
  double momentum[4], mass;
} Part;

/* The largest resonance that is a proper part of `set` and lies in `rest` with its first leg. */
static Part next_part(const Kinematics *event, unsigned set, unsigned rest) {
  const int leg = lowest_bit(rest);
  Part part = {.legs = 1U << leg, .mass = event->mass[leg]};
  for (int k = 0; k < event->resonance_count; k++) {
    const unsigned held = event->resonances[k];
    if (!has_bit(held, leg) || held & ~rest || held == set ||
        bit_count(held) <= bit_count(part.legs))
      continue;
    double sum[4];
    add_up(event, held, sum);
    if (mass_squared(sum) > least_kept_mass_squared * sum[0] * sum[0])
      part = (Part){.legs = held, .mass = sqrt(mass_squared(sum))};
  }
  add_up(event, part.legs, part.momentum);
  return part;
}

/* The factor on all three-momenta that gives this energy, by Newton's method; NaN if none does. */
static double find_scale(const Part *parts, int count, double energy) {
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
  /* The roundings of a large boost leave the legs some total momentum, which a second removes. */
  for (int pass = 0; pass < 2; pass++) {
    double old_sum[4];
    add_up(event, set, old_sum);
    boost(event->momentum, set, old_sum, -1);
  }
  Part parts[MAX_LEGS];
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
