/* The probability density of all channels together, at one point of phase space.
 *
 * The sum over channels factorises on their graph. A node's density is the sum over its splits of
 * the split's probability, times the density of its masses and angle, times the densities of its
 * two parts. Going through the nodes in order therefore visits each split once, however many
 * channels there are. */
#ifndef SIGMAKIN_PHASESPACE_DENSITY_H
#define SIGMAKIN_PHASESPACE_DENSITY_H

#include "phasespace/splitting.h"

/* These size the arrays below. For a GPU, gpu_sampler.c defines smaller values that fit the
 * process. */
#ifndef MOST_SETS
#define MOST_SETS (1 << MOST_OUTGOING)
#define MOST_NODES 1024
#endif

/* The invariants of a point, indexed by a set of legs in which bit 0 is the first outgoing leg. */
typedef struct {
  Lanes s[MOST_SETS], mass[MOST_SETS];
  Lanes t[MOST_SETS]; /* (momentum of leg 0 - momentum of the set)^2 */
} Invariants;

#ifdef DOUBLE_DOUBLE

/* A small t is the result of a large cancellation. It is computed here as the kernel computes it,
 * from the incoming leg on the side with fewer outgoing legs. */
PORTABLE void find_invariants(const double *masses, const FourVector *legs, int outgoing,
                              Invariants *sets) {
  const int all = (1 << outgoing) - 1;
  FourVector sums[MOST_SETS];
  sums[0] = at_rest(real_constant(0));
  for (int set = 1; set <= all; set++)
    sums[set] =
        momentum_plus(sums[set & (set - 1)], real_constant(1), legs[2 + __builtin_ctz(set)]);
  for (int set = 0; set <= all; set++) {
    const int beam = 2 * __builtin_popcount(set) > outgoing, side = beam ? all ^ set : set;
    sets->s[set] = invariant(sums[set]);
    sets->t[set] = invariant(momentum_plus(legs[beam], real_constant(-1), sums[side]));
    sets->mass[set] = lanes_sqrt(lanes_max(sets->s[set], every_lane(0)));
  }
  for (int leg = 0; leg < outgoing; leg++)
    sets->s[1 << leg] = every_lane(masses[2 + leg] * masses[2 + leg]);
  sets->t[0] = every_lane(masses[0] * masses[0]);
  sets->t[all] = every_lane(masses[1] * masses[1]);
}

#else

PORTABLE void find_invariants(const double *masses, const Momentum *legs, int outgoing,
                              Invariants *sets) {
  sets->s[0] = sets->mass[0] = every_lane(0);
  sets->t[0] = every_lane(masses[0] * masses[0]);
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
      sets->s[set] = sets->s[others] + added;
      sets->mass[set] = lanes_sqrt(lanes_max(sets->s[set], every_lane(0)));
      sets->t[set] = sets->t[others] + added - on_leg0;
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
  const Lanes s = sets->s[legs], mass = sets->mass[legs];
  const Lanes masses = mass_volume(first, GRID_AT(split, GRID_FIRST_MASS),
                                   squared(mass - sqrt(second[NODE_LEAST])), sets->s[first_legs]) *
                       mass_volume(second, GRID_AT(split, GRID_SECOND_MASS),
                                   squared(mass - sets->mass[first_legs]), sets->s[second_legs]);
  const int near = split[SPLIT_REVERSED] > 0 ? second_legs : first_legs;
  const Scattering angle =
      scattering(s, sets->s[near], sets->s[legs ^ near], sets->t[before], sets->t[before | legs],
                 every_lane(split[SPLIT_POLE]), REAL_PARTS > 1);
  const Lanes v = clamped((angle.t_most - sets->t[before | near]) / angle.t_range, every_lane(0),
                          every_lane(1));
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
