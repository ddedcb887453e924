/* The quantities that cuts are made on, and a point in the form that the further cuts read. */
#ifndef SIGMAKIN_PHASESPACE_CUT_POINT_H
#define SIGMAKIN_PHASESPACE_CUT_POINT_H

#include "phasespace/four_vector.h"
#include "phasespace/kinematics.h"

PORTABLE Lanes rapidity(Momentum p, double mass) {
  const Lanes forward = p.e + magnitude(p.z);
  const Lanes size =
      0.5 * portable_log(forward * forward / positive(mass * mass + p.x * p.x + p.y * p.y));
  return lanes_choose(p.z < 0, -size, size);
}

PORTABLE Lanes azimuth_between(Momentum a, Momentum b) {
  const Lanes along = a.x * b.x + a.y * b.y;
  const Lanes acute = arc_tangent(magnitude(a.x * b.y - a.y * b.x), magnitude(along));
  return lanes_choose(along < 0, PI - acute, acute);
}

PORTABLE Lanes momentum_size(Momentum p) {
  return lanes_sqrt(p.x * p.x + p.y * p.y + p.z * p.z);
}

/* The further cuts choose their legs at run time. A GPU cannot do that among its registers, so they
 * get this copy, and the sampler's own momenta stay there. */
typedef struct {
  const double *mass;
  Momentum p[MAX_LEGS];            /* in the rest frame of legs 0 and 1 */
  Lanes pt[MAX_LEGS], y[MAX_LEGS]; /* of the outgoing legs; the rapidity in the laboratory */
} CutPoint;

PORTABLE void cut_point_start(CutPoint *point, const double *mass, const FourVector *p,
                              const Lanes *y, int legs, Lanes boost) {
  point->mass = mass;
  UNROLLED for (int i = 0; i < legs; i++) {
    const Momentum own = point->p[i] = rounded_vector(p[i]);
    point->pt[i] = lanes_sqrt(own.x * own.x + own.y * own.y);
    point->y[i] = boost;
    if (i >= 2)
      point->y[i] += y[i];
  }
}

/* Loops over the legs of a set, which has bit i for leg i. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is the name of a variable.
#define EACH_LEG(i, set) for (int i = next_leg(set, -1); i < MAX_LEGS; i = next_leg(set, i))

PORTABLE int next_leg(unsigned set, int after) {
  int leg = after + 1;
  while (leg < MAX_LEGS && !(set >> leg & 1))
    leg++;
  return leg;
}

/* Twice the product of two momenta. Rounding must not make it negative for collinear ones. */
PORTABLE Lanes twice_product(const CutPoint *point, int i, int j) {
  const Momentum a = point->p[i], b = point->p[j];
  return positive(2 * (a.e * b.e - a.x * b.x - a.y * b.y - a.z * b.z));
}

/* delta R squared, in rapidity and azimuth. */
PORTABLE Lanes squared_distance(const CutPoint *point, int i, int j) {
  return squared(point->y[i] - point->y[j]) + squared(azimuth_between(point->p[i], point->p[j]));
}

#endif
