/* Builds the outgoing momenta of a trial, by the two-body splits of its path. Masses and angles are
 * drawn in double precision, and the momenta are then built from them in the sampler's
 * precision. */
#ifndef SIGMAKIN_PHASESPACE_SPLITTING_H
#define SIGMAKIN_PHASESPACE_SPLITTING_H

#include "phasespace/four_vector.h"
#include "phasespace/mappings.h"
#include "phasespace/path.h"

/* Returns the momentum of either product of a two-body decay, in the parent's rest frame. `s`,
 * `first` and `second` are the three squared masses, and `mass` is sqrt(s). */
PORTABLE Real part_momentum(Lanes s, Real mass, Lanes first, Lanes second) {
  const Real excess = real_subtract(real_subtract(real_of(s), real_of(first)), real_of(second));
  const Real kallen = real_fma(real_of(-4 * first), real_of(second), real_multiply(excess, excess));
  return real_divide(real_sqrt(real_positive(kallen)), real_add(mass, mass));
}

/* Returns the unit vector whose angle to `axis` has sin^2(angle / 2) = v. `azimuth` is in turns, in
 * the orthonormal basis of Duff et al., JCGT 6 (2017) 1. */
PORTABLE FourVector direction_about(FourVector axis, Lanes v, Lanes azimuth) {
  const Real zero = real_constant(0), one = real_constant(1);
  const Real norm = real_divide(one, real_sqrt(real_positive(spatial_product(axis, axis))));
  const FourVector n = momentum_plus(at_rest(zero), norm, axis);
  const Real sign = real_choose(rounded(n.z) < 0, real_negate(one), one);
  Lanes sine, cosine;
  portable_sincos(azimuth, &sine, &cosine);
  Real across = real_multiply(real_of(4 * v), real_subtract(one, real_of(v))); /* squared */
  if (REAL_PARTS > 1) /* sine^2 + cosine^2 is 1 only to double precision */
    across = real_divide(across, real_fma(real_of(sine), real_of(sine),
                                          real_multiply(real_of(cosine), real_of(cosine))));
  across = real_sqrt(across);
  const Real first = real_multiply(across, real_of(cosine));
  const Real second = real_multiply(real_multiply(across, real_of(sine)), sign);
  const Real tilt = real_multiply(sign, real_fma(first, n.x, real_multiply(second, n.y)));
  const Real shrink = real_divide(real_negate(tilt), real_add(sign, n.z));
  const FourVector sideways = {zero, real_fma(shrink, n.x, first), real_fma(shrink, n.y, second),
                               real_negate(tilt)};
  FourVector unit = momentum_plus(sideways, real_subtract(one, real_of(2 * v)), n);
  unit.e = zero;
  return unit;
}

/* A set of legs whose total momentum is known. Its squared mass is kept too, because E^2 - p^2
 * would lose digits for a strongly boosted cluster. */
typedef struct {
  FourVector p;
  Lanes s;
} Cluster;

/* Splits a cluster in two, by drawing both masses and then the direction. `q` is the momentum that
 * flows into the cluster from the side of leg 0, and is the polar axis. `split` is an offset in the
 * table. */
PORTABLE void split_cluster(Channels channels, const double *table, LaneBits split,
                            const PathStep *step, Cluster whole, FourVector q, Cluster parts[2]) {
  const LaneBits first = NODE_AT(lanes_to_index(gather(table + SPLIT_FIRST, split)));
  const LaneBits second = NODE_AT(lanes_to_index(gather(table + SPLIT_SECOND, split)));
  Lanes fraction[SPLIT_GRID_COUNT];
  const LaneBits grids = grids_at(table, split);
  UNROLLED for (int grid = 0; grid < SPLIT_GRID_COUNT; grid++) {
    fraction[grid] = grid_draw(table, GRID_AT(grids, grid), step->uniform[grid]);
  }
  /* A mass can round to 0 if its range is tiny beside its distribution's spread, and a massless
   * cluster has no rest frame. */
  whole.s = lanes_max(whole.s, every_lane(1e-40));
  const Real mass = real_sqrt(real_of(whole.s));
  const Lanes room = squared(rounded(mass) - gather(table + NODE_LEAST_MASS, second));
  parts[0].s = mass_draw(table, first, room, fraction[GRID_FIRST_MASS]);
  parts[1].s = mass_draw(table, second, squared(rounded(mass) - lanes_sqrt(parts[0].s)),
                         fraction[GRID_SECOND_MASS]);

  const LaneMask reversed = gather(table + SPLIT_REVERSED, split) > 0;
  const Scattering angle = scattering(
      entering(whole.s, invariant(q), invariant(momentum_plus(q, real_constant(-1), whole.p))),
      lanes_choose(reversed, parts[1].s, parts[0].s),
      lanes_choose(reversed, parts[0].s, parts[1].s), REAL_PARTS > 1);
  const Lanes v = angle_draw(channels.is_steep, angle, gather(table + SPLIT_POLE, split),
                             fraction[GRID_ANGLE], REAL_PARTS > 1);
  const FourVector unit = direction_about(boosted(q, whole.p, mass, -1), v, step->azimuth);
  Real size = part_momentum(whole.s, mass, parts[0].s, parts[1].s);
  size = real_choose(reversed, real_negate(size), size);
  UNROLLED for (int k = 0; k < 2; k++) {
    const FourVector rest = at_rest(real_sqrt(real_fma(size, size, real_of(parts[k].s))));
    parts[k].p = boosted(momentum_plus(rest, k ? real_negate(size) : size, unit), whole.p, mass, 1);
  }
}

/* Follows a path, and gives the outgoing momenta in `legs`. They are in the rest frame of the two
 * incoming legs, whose squared energy is `s`. */
PORTABLE void split_all(Channels channels, const double *table, int outgoing,
                        const ChannelPath *path, FourVector leg0, Lanes s, FourVector *legs) {
  Cluster slots[MOST_OUTGOING];
  UNROLLED for (int slot = 0; slot < outgoing; slot++) {
    const Cluster start = {at_rest(slot ? real_constant(0) : real_sqrt(real_of(s))), s};
    slots[slot] = start;
  }
  UNROLLED for (int number = 1; number < outgoing; number++) {
    const PathStep *step = &path->step[number];
    const Lanes own_slot = gather(table + NODE_SLOT, NODE_AT(step->node));
    const LaneBits before = lanes_to_index(gather(table + NODE_BEFORE, NODE_AT(step->node)));
    Cluster whole = slots[0], parts[2];
    FourVector q = leg0;
    UNROLLED for (int slot = 0; slot < outgoing; slot++) {
      whole.p = momentum_choose(own_slot == (double)slot, slots[slot].p, whole.p);
      whole.s = lanes_choose(own_slot == (double)slot, slots[slot].s, whole.s);
      q = momentum_plus(q, real_of(-lanes_from_index(before >> slot & 1)), slots[slot].p);
    }
    const LaneBits split = SPLIT_AT(channels, step->split);
    split_cluster(channels, table, split, step, whole, q, parts);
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
    legs[slot] = on_shell(slots[slot].p, real_of(slots[slot].s));
  }
}

#endif
