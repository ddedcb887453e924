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

/* What a node has at one point, whichever split makes it. */
typedef struct {
  Lanes density;  /* of its legs, given their total momentum */
  Lanes integral; /* the mass_integral at their squared mass */
  Lanes part;     /* `density` over the mass_stretch */
} NodeAtPoint;

/* Returns the density with which a split and its parts draw the point, but for the constants that
 * all splits share. */
PORTABLE Lanes split_density(Channels channels, const double *table, const double *node,
                             const double *split, Entering whole, const Invariants *sets,
                             const NodeAtPoint *nodes) {
  const int numbers[2] = {(int)split[SPLIT_FIRST], (int)split[SPLIT_SECOND]};
  const double *first = table + NODE_AT(numbers[0]), *second = table + NODE_AT(numbers[1]);
  const double *grids = grids_of(table, split);
  const int legs = (int)node[NODE_LEGS], first_legs = (int)first[NODE_LEGS];
  const int near = split[SPLIT_REVERSED] > 0 ? legs ^ first_legs : first_legs;
  const Scattering angle = scattering(whole, sets[near].s, sets[legs ^ near].s, REAL_PARTS > 1);
  const GridPlace places[SPLIT_GRID_COUNT] = {
      angle_place(channels.is_steep, GRID_AT(grids, GRID_ANGLE), angle, split[SPLIT_POLE],
                  sets[(int)node[NODE_BEFORE] | near].t, REAL_PARTS > 1),
      mass_place(first, GRID_AT(grids, GRID_FIRST_MASS),
                 squared(sets[legs].mass - second[NODE_LEAST_MASS]), nodes[numbers[0]].integral),
      mass_place(second, GRID_AT(grids, GRID_SECOND_MASS),
                 squared(sets[legs].mass - sets[first_legs].mass), nodes[numbers[1]].integral)};
  /* The speed can exceed 1 only if s is so small that rounding has spoilt it. */
  const Lanes volume = lanes_min(angle.momentum * whole.inverse_s, every_lane(1)) *
                       grid_volume(places, SPLIT_GRID_COUNT);
  return split[SPLIT_PROBABILITY] * nodes[numbers[0]].part * nodes[numbers[1]].part /
         positive(volume);
}

/* Computes every node except the collision. The measure is Lorentz-invariant phase space, with its
 * factors of 2 pi. */
PORTABLE void node_densities(Channels channels, const double *table, const Invariants *sets,
                             NodeAtPoint *nodes) {
  for (int number = 0; number < channels.nodes - 1; number++) {
    const double *node = table + NODE_AT(number);
    const double *split = table + SPLIT_AT(channels, (int)node[NODE_FIRST_SPLIT]);
    const int splits = (int)node[NODE_SPLITS];
    const int legs = (int)node[NODE_LEGS], before = (int)node[NODE_BEFORE];
    NodeAtPoint own = {every_lane(1), every_lane(0), every_lane(1)};
    if (splits) {
      const Entering whole = entering(sets[legs].s, sets[before].t, sets[before | legs].t);
      Lanes sum = every_lane(0);
      for (int k = 0; k < splits; k++, split += SPLIT_FIELDS)
        if (split[SPLIT_PROBABILITY] > 0)
          sum += split_density(channels, table, node, split, whole, sets, nodes);
      own.density = own.part = lanes_min(sum * (8 * PI / GRID_BINS), every_lane(1e100));
    }
    if (!has_fixed_mass(node)) {
      own.integral = mass_integral(node, sets[legs].s);
      own.part /= mass_stretch(node, sets[legs].s);
    }
    nodes[number] = own;
  }
}

#endif
