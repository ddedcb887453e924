/* The momenta of a channel's outgoing legs, from its path. */
#ifndef SIGMAKIN_PHASESPACE_SPLITTING_H
#define SIGMAKIN_PHASESPACE_SPLITTING_H

#include "phasespace/mappings.h"
#include "phasespace/path.h"
#include "rambo/rambo.h"

PORTABLE Lanes minkowski(Momentum a, Momentum b) {
  return a.e * b.e - (a.x * b.x + a.y * b.y + a.z * b.z);
}

PORTABLE Momentum momentum_plus(Momentum a, Lanes factor, Momentum b) {
  const Momentum sum = {a.e + factor * b.e, a.x + factor * b.x, a.y + factor * b.y,
                        a.z + factor * b.z};
  return sum;
}

PORTABLE Momentum momentum_choose(LaneMask mask, Momentum a, Momentum b) {
  const Momentum chosen = {lanes_choose(mask, a.e, b.e), lanes_choose(mask, a.x, b.x),
                           lanes_choose(mask, a.y, b.y), lanes_choose(mask, a.z, b.z)};
  return chosen;
}

/* From the rest frame of `frame` if `sign` is 1, and into it if -1. */
PORTABLE Momentum boosted(Momentum p, Momentum frame, Lanes mass, double sign) {
  const Lanes e = (frame.e * p.e + sign * (frame.x * p.x + frame.y * p.y + frame.z * p.z)) / mass;
  Momentum moved = momentum_plus(p, sign * (p.e + e) / (mass + frame.e), frame);
  moved.e = e;
  return moved;
}

/* A unit vector with sin^2(angle / 2) = v to `axis`, in a basis after Duff et al., JCGT 6 (2017) 1.
 */
PORTABLE Momentum direction_about(Momentum axis, Lanes v, Lanes azimuth) {
  const Lanes norm = 1 / lanes_sqrt(positive(axis.x * axis.x + axis.y * axis.y + axis.z * axis.z));
  const Lanes x = axis.x * norm, y = axis.y * norm, z = axis.z * norm;
  const Lanes sign = lanes_choose(z < 0, every_lane(-1), every_lane(1)), a = -1 / (sign + z);
  const Lanes along = 1 - 2 * v, across = 2 * lanes_sqrt(v * (1 - v));
  Lanes sine, cosine;
  portable_sincos(azimuth, &sine, &cosine);
  const Lanes first = across * cosine, second = across * sine;
  const Momentum unit = {every_lane(0),
                         along * x + first * (1 + sign * x * x * a) + second * x * y * a,
                         along * y + first * sign * x * y * a + second * (sign + y * y * a),
                         along * z - first * sign * x - second * y};
  return unit;
}

/* A node that has its momentum. The squared mass is kept, as a fast one's would lose digits. */
typedef struct {
  Momentum p;
  Lanes s;
} Cluster;

/* `q` enters the node from leg 0's side. */
PORTABLE void split_cluster(const double *table, LaneBits split, const Step *step, Cluster whole,
                            Momentum q, Cluster parts[2]) {
  const LaneBits first = NODE_AT(lanes_to_index(gather(table + SPLIT_FIRST, split)));
  const LaneBits second = NODE_AT(lanes_to_index(gather(table + SPLIT_SECOND, split)));
  Lanes fraction[SPLIT_GRID_COUNT];
  UNROLLED for (int grid = 0; grid < SPLIT_GRID_COUNT; grid++) {
    fraction[grid] = grid_draw(table, GRID_AT(split, grid), step->uniform[grid]);
  }
  const Lanes mass = lanes_sqrt(positive(whole.s));
  const Lanes room = squared(mass - lanes_sqrt(gather(table + NODE_LEAST, second)));
  parts[0].s = mass_draw(table, first, room, fraction[GRID_FIRST_MASS]);
  parts[1].s =
      mass_draw(table, second, squared(mass - lanes_sqrt(parts[0].s)), fraction[GRID_SECOND_MASS]);

  const LaneMask reversed = gather(table + SPLIT_REVERSED, split) > 0;
  const Scattering angle =
      scattering(whole.s, lanes_choose(reversed, parts[1].s, parts[0].s),
                 lanes_choose(reversed, parts[0].s, parts[1].s), minkowski(q, q),
                 minkowski(q, whole.p), gather(table + SPLIT_POLE, split));
  const Lanes v = clamped(falling_draw(every_lane(1), angle.spread, fraction[GRID_ANGLE]),
                          every_lane(0), every_lane(1));
  const Momentum unit = direction_about(boosted(q, whole.p, mass, -1), v, step->azimuth);
  const Lanes size = lanes_choose(reversed, -angle.momentum, angle.momentum) / (2 * mass);
  UNROLLED for (int k = 0; k < 2; k++) {
    const Momentum rest = {lanes_sqrt(parts[k].s + size * size), every_lane(0), every_lane(0),
                           every_lane(0)};
    parts[k].p = boosted(momentum_plus(rest, k ? -size : size, unit), whole.p, mass, 1);
  }
}

/* In the rest frame of the two incoming legs, whose squared mass is `s`. */
PORTABLE void split_all(Channels channels, const double *table, int outgoing,
                        const ChannelPath *path, Momentum leg0, Lanes s, Momentum *legs) {
  const Lanes zero = every_lane(0);
  Cluster slots[MOST_OUTGOING];
  UNROLLED for (int slot = 0; slot < outgoing; slot++) {
    const Cluster start = {{slot ? zero : lanes_sqrt(s), zero, zero, zero}, s};
    slots[slot] = start;
  }
  UNROLLED for (int number = 1; number < outgoing; number++) {
    const Step *step = &path->step[number];
    const Lanes own_slot = gather(table + NODE_SLOT, NODE_AT(step->node));
    const LaneBits before = lanes_to_index(gather(table + NODE_BEFORE, NODE_AT(step->node)));
    Cluster whole = slots[0], parts[2];
    Momentum q = leg0;
    UNROLLED for (int slot = 0; slot < outgoing; slot++) {
      whole.p = momentum_choose(own_slot == (double)slot, slots[slot].p, whole.p);
      whole.s = lanes_choose(own_slot == (double)slot, slots[slot].s, whole.s);
      q = momentum_plus(q, -lanes_from_index(before >> slot & 1), slots[slot].p);
    }
    const LaneBits split = SPLIT_AT(channels, step->split);
    split_cluster(table, split, step, whole, q, parts);
    UNROLLED for (int k = 0; k < 2; k++) {
      const LaneBits part = lanes_to_index(gather(table + SPLIT_FIRST + k, split));
      const Lanes its_slot = gather(table + NODE_SLOT, NODE_AT(part));
      UNROLLED for (int slot = 0; slot < outgoing; slot++) {
        slots[slot].p = momentum_choose(its_slot == (double)slot, parts[k].p, slots[slot].p);
        slots[slot].s = lanes_choose(its_slot == (double)slot, parts[k].s, slots[slot].s);
      }
    }
  }
  UNROLLED for (int slot = 0; slot < outgoing; slot++) {
    const Momentum p = slots[slot].p;
    legs[slot] = p;
    legs[slot].e = lanes_sqrt(slots[slot].s + (p.x * p.x + p.y * p.y + p.z * p.z));
  }
}

#endif
