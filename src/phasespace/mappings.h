/* One-dimensional importance sampling of masses and angles.
 *
 * A uniform number first passes through a VEGAS grid, which gives a fraction in (0, 1), and then
 * through the inverse of a cumulative distribution. A function named *_draw does one of these
 * steps. One named *_volume goes back from the result, and returns the Jacobian of both steps,
 * which is the inverse of the density. */
#ifndef SIGMAKIN_PHASESPACE_MAPPINGS_H
#define SIGMAKIN_PHASESPACE_MAPPINGS_H

#include "phasespace/channels.h"
#include "phasespace/functions.h"

/* ---- A VEGAS grid: the edges of bins in (0, 1) that are all equally likely */

PORTABLE Lanes grid_draw(const double *table, LaneBits grid, Lanes uniform) {
  const Lanes position = uniform * (double)GRID_BINS, bin = lanes_floor(position);
  const LaneBits edge = grid + lanes_to_index(bin);
  const Lanes low = gather(table, edge);
  return low + (position - bin) * (gather(table, edge + 1) - low);
}

/* A fraction in a grid. The Jacobian of the steps after the grid is `stretch`. */
typedef struct {
  const double *edges; /* null where nothing is drawn */
  Lanes fraction, stretch;
} GridPlace;

/* Returns the product of the places' stretches and of the widths of their bins. Each step of a
 * search waits for the last, so the searches advance together. */
PORTABLE Lanes grid_volume(const GridPlace *places, int count) {
  LaneBits bins[SPLIT_GRID_COUNT] = {0};
  UNROLLED_ON_HOST_TOO for (unsigned step = GRID_BINS / 2; step; step /= 2) {
    UNROLLED_ON_HOST_TOO for (int k = 0; k < count; k++) {
      if (places[k].edges)
        bins[k] +=
            bits_if(gather_of_32(places[k].edges, bins[k] + step) <= places[k].fraction, step);
    }
  }
  Lanes volume = every_lane(1);
  UNROLLED_ON_HOST_TOO for (int k = 0; k < count; k++) {
    if (places[k].edges)
      volume *= places[k].stretch * (gather_of_32(places[k].edges + 1, bins[k]) -
                                     gather_of_32(places[k].edges, bins[k]));
  }
  return volume;
}

PORTABLE Lanes grid_bin_width(const double *edges, Lanes fraction) {
  const GridPlace place = {edges, fraction, every_lane(1)};
  return grid_volume(&place, 1);
}

/* ---- The falling distribution 1 / (x + spread), on [0, range] */

PORTABLE Lanes falling_log(Lanes x, Lanes spread) {
  return quick_log(1 + x / spread);
}

PORTABLE Lanes falling_draw(Lanes range, Lanes spread, Lanes fraction) {
  return spread * (exponential(fraction * falling_log(range, spread)) - 1);
}

/* ---- A node's squared mass; `most` is the limit that the rest of the event sets */

PORTABLE Lanes mass_draw(const double *table, LaneBits node, Lanes most, Lanes fraction) {
  const Lanes least = gather(table + NODE_LEAST, node), peak = gather(table + NODE_PEAK, node);
  const Lanes spread = gather(table + NODE_SPREAD, node);
  most = clamped(most, least, gather(table + NODE_MOST, node));
  Lanes s = least;
  if (any_lane((peak == 0) & (most > least)))
    s += falling_draw(most - least, spread, fraction);
  if (any_lane(peak > 0)) {
    const Lanes low = gather(table + NODE_LEAST_ANGLE, node),
                high = arc_tangent(most - peak, spread);
    s = lanes_choose(peak > 0, peak + spread * tangent(low + fraction * (high - low)), s);
  }
  return clamped(s, least, most);
}

PORTABLE int has_fixed_mass(const double *node) {
  return node[NODE_LEAST] == node[NODE_MOST];
}

/* The integral of a node's distribution, from its least squared mass up to s. */
PORTABLE Lanes mass_integral(const double *node, Lanes s) {
  const double least = node[NODE_LEAST], peak = node[NODE_PEAK], spread = node[NODE_SPREAD];
  s = clamped(s, every_lane(least), every_lane(node[NODE_MOST]));
  if (peak == 0)
    return quick_log(1 + (s - least) * (1 / spread));
  return arc_tangent(s - peak, every_lane(spread)) - node[NODE_LEAST_ANGLE];
}

/* The inverse of that distribution at s, times the constants of a density in s / (2 pi) with a
 * grid.
 */
PORTABLE Lanes mass_stretch(const double *node, Lanes s) {
  const double least = node[NODE_LEAST], peak = node[NODE_PEAK], spread = node[NODE_SPREAD];
  if (peak == 0)
    return (lanes_max(s, every_lane(least)) - least + spread) * (GRID_BINS * 0.5 / PI);
  return (squared(s - peak) + spread * spread) * (GRID_BINS * 0.5 / PI / spread);
}

/* The part of a mass's volume that depends on the split. `own` is the mass_integral at the point.
 */
PORTABLE GridPlace mass_place(const double *node, const double *edges, Lanes most, Lanes own) {
  GridPlace place = {0, own, own};
  if (!has_fixed_mass(node)) {
    place.edges = edges;
    place.stretch = positive(mass_integral(node, most));
    place.fraction = own / place.stretch;
  }
  return place;
}

/* Returns the inverse of the density in s / (2 pi), or 1 for a single leg, whose mass is fixed. */
PORTABLE Lanes mass_volume(const double *node, const double *edges, Lanes most, Lanes s) {
  if (has_fixed_mass(node))
    return every_lane(1);
  const GridPlace place = mass_place(node, edges, most, mass_integral(node, s));
  return grid_volume(&place, 1) * mass_stretch(node, s);
}

/* ---- The polar angle of a split
 *
 * A split is treated as a 2 -> 2 scattering. The momentum q enters the node from the side of leg 0,
 * and the "near" part is the one emitted on that side. In the node's rest frame, let v be
 * sin^2(angle / 2) between the two. Then t = (q - near)^2 = t_most - v t_range, so a propagator 1 /
 * (pole - t) is a falling distribution in v. */

/* The pole of an s-channel's split, whose angle is flat before its grid. */
#define ISOTROPIC 1e100

PORTABLE Lanes kallen_root(Lanes s, Lanes first, Lanes second) {
  return lanes_sqrt(positive(squared(s - first - second) - 4 * first * second));
}

/* What all splits of a node share. `q_squared` and `far_squared` are the squares of the momenta
 * that enter it from its two sides. */
typedef struct {
  Lanes s, inverse_s, q_squared, far_squared;
  Lanes reach; /* the momentum of q, times 2 over the node's mass */
} Entering;

PORTABLE Entering entering(Lanes s, Lanes q_squared, Lanes far_squared) {
  const Lanes inverse_s = 1 / positive(s);
  const Entering node = {s, inverse_s, q_squared, far_squared,
                         kallen_root(s, q_squared, far_squared) * inverse_s};
  return node;
}

typedef struct {
  Lanes momentum; /* the momentum of either part, times twice the node's mass */
  Lanes t_most, inverse_range;
} Scattering;

/* t_most cancels badly where it is tiny, as for an almost real photon. With `carefully`, it is
 * therefore found from the product of the two limits of t, which has no such cancellation. */
PORTABLE Scattering scattering(Entering node, Lanes s_near, Lanes s_far, int carefully) {
  const Lanes s = node.s, q_squared = node.q_squared, far_squared = node.far_squared;
  Scattering angle;
  angle.momentum = kallen_root(s, s_near, s_far);
  const Lanes range = positive(node.reach * angle.momentum);
  angle.inverse_range = 1 / range;
  const Lanes middle = q_squared + s_near -
                       0.5 * (s + q_squared - far_squared) * node.inverse_s * (s + s_near - s_far);
  angle.t_most = middle + 0.5 * range;
  if (carefully) {
    const Lanes ends = (q_squared - s_near) * (far_squared - s_far) +
                       ((q_squared - s_near) - (far_squared - s_far)) *
                           (q_squared * s_far - far_squared * s_near) * node.inverse_s;
    angle.t_most = lanes_choose(middle < 0, -ends / positive(0.5 * range - middle), angle.t_most);
  }
  return angle;
}

/* Returns the spread of the falling distribution of v. A narrower peak than the lower limit would
 * be lost in rounding, and one at the upper limit is already flat. */
PORTABLE Lanes angle_spread(Scattering angle, Lanes pole, int carefully) {
  return clamped((pole - angle.t_most) * angle.inverse_range, every_lane(carefully ? 1e-50 : 1e-12),
                 every_lane(1e3));
}

/* The steep distribution of v is (v + spread)^(-3/2), with the pole moved out by this factor. */
#define STEEP_POLE 4.0

/* Returns the share of the steep distribution's integral over all v > 0 that lies above this v. */
PORTABLE Lanes steep_remainder(Lanes v, Lanes spread) {
  return lanes_sqrt(spread / (v + spread));
}

PORTABLE Lanes angle_draw(int is_steep, Scattering angle, Lanes pole, Lanes fraction,
                          int carefully) {
  const Lanes spread = angle_spread(angle, (is_steep ? STEEP_POLE : 1) * pole, carefully);
  Lanes v;
  if (is_steep)
    v = spread / squared(1 - fraction * (1 - steep_remainder(every_lane(1), spread))) - spread;
  else
    v = falling_draw(every_lane(1), spread, fraction);
  return lanes_choose(pole == ISOTROPIC, fraction, clamped(v, every_lane(0), every_lane(1)));
}

/* The place of the point's t. Its volume is the inverse of the density in v, over the number of
 * bins. */
PORTABLE GridPlace angle_place(int is_steep, const double *edges, Scattering angle, double pole,
                               Lanes t, int carefully) {
  const Lanes v = clamped((angle.t_most - t) * angle.inverse_range, every_lane(0), every_lane(1));
  GridPlace place = {edges, v, every_lane(1)};
  if (pole == ISOTROPIC)
    return place;
  const Lanes spread =
      angle_spread(angle, every_lane(is_steep ? STEEP_POLE * pole : pole), carefully);
  if (is_steep) {
    const Lanes whole = 1 - steep_remainder(every_lane(1), spread),
                own = steep_remainder(v, spread);
    place.fraction = (1 - own) / whole;
    place.stretch = whole * 2 * (v + spread) / own;
  } else {
    const Lanes inverse = 1 / spread, whole = quick_log(1 + inverse);
    place.fraction = quick_log(1 + v * inverse) / whole;
    place.stretch = whole * (v + spread);
  }
  return place;
}

#endif
