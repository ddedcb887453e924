/* Four-vectors in the sampler's precision, which is double or double-double (see lanes/real.h). */
#ifndef SIGMAKIN_PHASESPACE_FOUR_VECTOR_H
#define SIGMAKIN_PHASESPACE_FOUR_VECTOR_H

#include "lanes/real.h"
#include "phasespace/functions.h"
#include "rambo/rambo.h"

#ifdef DOUBLE_DOUBLE
typedef struct {
  Real e, x, y, z;
} FourVector;
#else
typedef Momentum FourVector;
#endif

PORTABLE Momentum rounded_vector(FourVector p) {
  const Momentum plain = {rounded(p.e), rounded(p.x), rounded(p.y), rounded(p.z)};
  return plain;
}

PORTABLE FourVector at_rest(Real mass) {
  const FourVector p = {mass, real_constant(0), real_constant(0), real_constant(0)};
  return p;
}

PORTABLE Real real_positive(Real x) {
  return real_choose(rounded(x) > 1e-100, x, real_constant(1e-100));
}

PORTABLE Real spatial_product(FourVector a, FourVector b) {
  return real_fma(a.z, b.z, real_fma(a.y, b.y, real_multiply(a.x, b.x)));
}

PORTABLE Real minkowski(FourVector a, FourVector b) {
  return real_subtract(real_multiply(a.e, b.e), spatial_product(a, b));
}

PORTABLE Lanes invariant(FourVector p) {
  return rounded(minkowski(p, p));
}

PORTABLE FourVector momentum_plus(FourVector a, Real factor, FourVector b) {
  const FourVector sum = {real_fma(factor, b.e, a.e), real_fma(factor, b.x, a.x),
                          real_fma(factor, b.y, a.y), real_fma(factor, b.z, a.z)};
  return sum;
}

PORTABLE FourVector momentum_choose(LaneMask mask, FourVector a, FourVector b) {
  const FourVector chosen = {real_choose(mask, a.e, b.e), real_choose(mask, a.x, b.x),
                             real_choose(mask, a.y, b.y), real_choose(mask, a.z, b.z)};
  return chosen;
}

/* Returns the total momentum of the outgoing legs in `set`, where bit i stands for p[i]. */
PORTABLE FourVector summed_momentum(unsigned set, const FourVector *p, int legs) {
  FourVector sum = at_rest(real_constant(0));
  UNROLLED for (int i = 2; i < legs; i++) {
    if (set >> i & 1)
      sum = momentum_plus(sum, real_constant(1), p[i]);
  }
  return sum;
}

/* Returns `p` with its energy recomputed from its three-momentum and this squared mass. */
PORTABLE FourVector on_shell(FourVector p, Real squared_mass) {
  p.e = real_sqrt(real_add(squared_mass, spatial_product(p, p)));
  return p;
}

/* Boosts `p` out of the rest frame of `frame` if `sign` is 1, and into it if `sign` is -1. `mass`
 * is the invariant mass of `frame`. */
PORTABLE FourVector boosted(FourVector p, FourVector frame, Real mass, int sign) {
  const Real along = spatial_product(frame, p);
  const Real e = real_divide(real_fma(frame.e, p.e, sign > 0 ? along : real_negate(along)), mass);
  const Real factor = real_divide(real_add(p.e, e), real_add(mass, frame.e));
  FourVector moved = momentum_plus(p, sign > 0 ? factor : real_negate(factor), frame);
  moved.e = e;
  return moved;
}

PORTABLE FourVector load_vector(Paged momenta, u64 event, int leg) {
  const FourVector p = {load_real(momenta, event, 4 * leg), load_real(momenta, event, 4 * leg + 1),
                        load_real(momenta, event, 4 * leg + 2),
                        load_real(momenta, event, 4 * leg + 3)};
  return p;
}

PORTABLE void store_vector(Paged momenta, u64 event, int leg, FourVector p) {
  store_real(momenta, event, 4 * leg, p.e);
  store_real(momenta, event, 4 * leg + 1, p.x);
  store_real(momenta, event, 4 * leg + 2, p.y);
  store_real(momenta, event, 4 * leg + 3, p.z);
}

#endif
