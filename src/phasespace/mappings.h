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

PORTABLE Lanes grid_bin_width(const double *edges, Lanes x) {
  LaneBits bin = {0};
  UNROLLED_ON_HOST_TOO for (unsigned step = GRID_BINS / 2; step; step /= 2) {
    bin += bits_if(gather(edges + step, bin) <= x, step);
  }
  return gather(edges + 1, bin) - gather(edges, bin);
}

/* ---- The falling distribution 1 / (x + spread), on [0, range] */

PORTABLE Lanes falling_log(Lanes x, Lanes spread) {
  return portable_log(1 + x / spread);
}

PORTABLE Lanes falling_draw(Lanes range, Lanes spread, Lanes fraction) {
  return spread * (exponential(fraction * falling_log(range, spread)) - 1);
}

/* Returns the inverse of the density at x, including that of the grid. */
PORTABLE Lanes falling_volume(const double *edges, Lanes range, Lanes spread, Lanes x) {
  const Lanes whole = positive(falling_log(range, spread));
  const Lanes width = grid_bin_width(edges, falling_log(x, spread) / whole);
  return (double)GRID_BINS * width * whole * (x + spread);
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
    const Lanes low = arc_tangent(least - peak, spread), high = arc_tangent(most - peak, spread);
    s = lanes_choose(peak > 0, peak + spread * tangent(low + fraction * (high - low)), s);
  }
  return clamped(s, least, most);
}

/* Returns the inverse of the density in s / (2 pi), or 1 for a single leg, whose mass is fixed. */
PORTABLE Lanes mass_volume(const double *node, const double *edges, Lanes most, Lanes s) {
  const Lanes least = every_lane(node[NODE_LEAST]), spread = every_lane(node[NODE_SPREAD]);
  const double peak = node[NODE_PEAK];
  if (node[NODE_LEAST] == node[NODE_MOST])
    return every_lane(1);
  most = clamped(most, least, every_lane(node[NODE_MOST]));
  s = clamped(s, least, most);
  if (peak == 0)
    return falling_volume(edges, most - least, spread, s - least) * (0.5 / PI);
  const Lanes low = arc_tangent(least - peak, spread);
  const Lanes whole = positive(arc_tangent(most - peak, spread) - low);
  const Lanes width = grid_bin_width(edges, (arc_tangent(s - peak, spread) - low) / whole);
  return width * whole * (squared(s - peak) + spread * spread) *
         (GRID_BINS * 0.5 / PI / node[NODE_SPREAD]);
}

/* ---- The polar angle of a split
 *
 * A split is treated as a 2 -> 2 scattering. The momentum q enters the node from the side of leg 0,
 * and the "near" part is the one emitted on that side. In the node's rest frame, let v be
 * sin^2(angle / 2) between the two. Then t = (q - near)^2 = t_most - v t_range, so a propagator 1 /
 * (pole - t) is a falling distribution in v. */

typedef struct {
  Lanes momentum; /* the momentum of either part, times twice the node's mass */
  Lanes t_most, t_range;
  Lanes spread; /* the spread of the falling distribution of v */
} Scattering;

PORTABLE Lanes kallen_root(Lanes s, Lanes first, Lanes second) {
  return lanes_sqrt(positive(squared(s - first - second) - 4 * first * second));
}

/* `q_squared` and `far_squared` are the squares of the momenta that enter the node from its two
 * sides. t_most cancels badly where it is tiny, as for an almost real photon. With `carefully`, it
 * is therefore found from the product of the two limits of t, which has no such cancellation. */
PORTABLE Scattering scattering(Lanes s, Lanes s_near, Lanes s_far, Lanes q_squared,
                               Lanes far_squared, Lanes pole, int carefully) {
  const Lanes inverse_s = 1 / positive(s);
  Scattering angle;
  angle.momentum = kallen_root(s, s_near, s_far);
  angle.t_range = positive(kallen_root(s, q_squared, far_squared) * angle.momentum * inverse_s);
  const Lanes middle =
      q_squared + s_near - 0.5 * (s + q_squared - far_squared) * (s + s_near - s_far) * inverse_s;
  angle.t_most = middle + 0.5 * angle.t_range;
  if (carefully) {
    const Lanes ends = (q_squared - s_near) * (far_squared - s_far) +
                       ((q_squared - s_near) - (far_squared - s_far)) *
                           (q_squared * s_far - far_squared * s_near) * inverse_s;
    angle.t_most =
        lanes_choose(middle < 0, -ends / positive(0.5 * angle.t_range - middle), angle.t_most);
  }
  const double least_spread = carefully ? 1e-50 : 1e-12;
  /* A narrower peak than the lower limit would be lost in rounding, and one at the upper limit is
   * already flat. */
  angle.spread =
      clamped((pole - angle.t_most) / angle.t_range, every_lane(least_spread), every_lane(1e3));
  return angle;
}

#endif
