/* The probability density of all channels together, at one point of phase space.
 *
 * The sum over channels factorises on their graph. A node's density is the sum over its splits of
 * the split's probability, times the density of its masses and angle, times the densities of its
 * two parts. Going through the nodes in order therefore visits each split once, however many
 * channels there are. */
#ifndef SIGMAKIN_PHASESPACE_DENSITY_H
#define SIGMAKIN_PHASESPACE_DENSITY_H

#include "phasespace/splitting.h"

/* The size of an array with an element for each set of outgoing legs, or each node. A GPU needs
 * constants, which gpu_sampler.c defines. */
#ifndef ROOM_FOR_SETS
#define ROOM_FOR_SETS(outgoing) (1 << (outgoing))
#define ROOM_FOR_NODES(nodes) (nodes)
#endif

/* The invariants of a set of legs. Arrays of them have bit 0 of the index for the first outgoing
 * leg. */
typedef struct {
  Lanes s, mass;
  Lanes t; /* (momentum of leg 0 - momentum of the set)^2 */
} Invariants;

#ifdef DOUBLE_DOUBLE

/* A small t is the result of a large cancellation. It is computed here as the kernel computes it,
 * from the incoming leg on the side with fewer outgoing legs. */
PORTABLE void find_invariants(const double *masses, const FourVector *legs, int outgoing,
                              Invariants *sets) {
  const int all = (1 << outgoing) - 1;
  FourVector sums[ROOM_FOR_SETS(outgoing)];
  sums[0] = at_rest(real_constant(0));
  for (int set = 1; set <= all; set++)
    sums[set] =
        momentum_plus(sums[set & (set - 1)], real_constant(1), legs[2 + __builtin_ctz(set)]);
  for (int set = 0; set <= all; set++) {
    const int beam = 2 * __builtin_popcount(set) > outgoing, side = beam ? all ^ set : set;
    sets[set].s = invariant(sums[set]);
    sets[set].t = invariant(momentum_plus(legs[beam], real_constant(-1), sums[side]));
    sets[set].mass = lanes_sqrt(lanes_max(sets[set].s, every_lane(0)));
  }
  for (int leg = 0; leg < outgoing; leg++)
    sets[1 << leg].s = every_lane(masses[2 + leg] * masses[2 + leg]);
  sets[0].t = every_lane(masses[0] * masses[0]);
  sets[all].t = every_lane(masses[1] * masses[1]);
}

#else

PORTABLE void find_invariants(const double *masses, const Momentum *legs, int outgoing,
                              Invariants *sets) {
  sets[0].s = sets[0].mass = every_lane(0);
  sets[0].t = every_lane(masses[0] * masses[0]);
  UNROLLED for (int last = 0; last < outgoing; last++) {
    const Momentum p = legs[2 + last];
    const Lanes own = every_lane(masses[2 + last] * masses[2 + last]);
    const Lanes on_leg0 = 2 * minkowski(p, legs[0]);
    Lanes on_earlier[MOST_OUTGOING];
    UNROLLED for (int leg = 0; leg < last; leg++) {
      on_earlier[leg] = 2 * minkowski(p, legs[2 + leg]);
    }
    for (int others = 0; others < 1 << last; others++) {
      Lanes added = own;
      UNROLLED for (int leg = 0; leg < last; leg++) {
        if (others >> leg & 1)
          added += on_earlier[leg];
      }
      const int set = others | 1 << last;
      sets[set].s = sets[others].s + added;
      sets[set].mass = lanes_sqrt(lanes_max(sets[set].s, every_lane(0)));
      sets[set].t = sets[others].t + added - on_leg0;
    }
  }
}

#endif

/* Returns the inverse of the density with which a split draws the point's two masses and angle. The
 * measure is Lorentz-invariant phase space, with its factors of 2 pi. */
PORTABLE Lanes split_volume(const double *node, const double *split, const double *first,
                            const double *second, const Invariants *sets) {
  const int legs = (int)node[NODE_LEGS], before = (int)node[NODE_BEFORE];
  const int first_legs = (int)first[NODE_LEGS], second_legs = legs ^ first_legs;
  const Lanes s = sets[legs].s, mass = sets[legs].mass;
  const Lanes masses = mass_volume(first, GRID_AT(split, GRID_FIRST_MASS),
                                   squared(mass - sqrt(second[NODE_LEAST])), sets[first_legs].s) *
                       mass_volume(second, GRID_AT(split, GRID_SECOND_MASS),
                                   squared(mass - sets[first_legs].mass), sets[second_legs].s);
  const int near = split[SPLIT_REVERSED] > 0 ? second_legs : first_legs;
  const Scattering angle =
      scattering(s, sets[near].s, sets[legs ^ near].s, sets[before].t, sets[before | legs].t,
                 every_lane(split[SPLIT_POLE]), REAL_PARTS > 1);
  const Lanes v =
      clamped((angle.t_most - sets[before | near].t) / angle.t_range, every_lane(0), every_lane(1));
  /* This ratio can exceed 1 only if s is so small that rounding has spoilt it. */
  const Lanes speed = lanes_min(angle.momentum / positive(s), every_lane(1));
  return masses * falling_volume(GRID_AT(split, GRID_ANGLE), every_lane(1), angle.spread, v) *
         speed * (1 / (8 * PI));
}

/* Computes the density of every node except the collision. */
PORTABLE void node_densities(Channels channels, const double *table, const Invariants *sets,
                             Lanes *density) {
  for (int number = 0; number < channels.nodes - 1; number++) {
    const double *node = table + NODE_AT(number);
    const double *split = table + SPLIT_AT(channels, (int)node[NODE_FIRST_SPLIT]);
    const int splits = (int)node[NODE_SPLITS];
    Lanes sum = every_lane(splits ? 0 : 1);
    for (int k = 0; k < splits; k++, split += SPLIT_FIELDS) {
      if (split[SPLIT_PROBABILITY] == 0)
        continue;
      const int first = (int)split[SPLIT_FIRST], second = (int)split[SPLIT_SECOND];
      const Lanes volume =
          split_volume(node, split, table + NODE_AT(first), table + NODE_AT(second), sets);
      sum += split[SPLIT_PROBABILITY] * density[first] * density[second] / positive(volume);
    }
    density[number] = lanes_min(sum, every_lane(1e100));
  }
}

#endif
