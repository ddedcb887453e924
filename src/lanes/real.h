/* Arithmetic that is written once for two precisions. A Real is plain Lanes, unless the including
 * file defines DOUBLE_DOUBLE. Then it is the unevaluated sum of two doubles, which has about 32
 * digits (Dekker, Numer. Math. 18 (1971) 224). That is for momenta whose differences cancel badly,
 * such as those of an electron before and after it emits an almost real photon. */
#ifndef SIGMAKIN_LANES_REAL_H
#define SIGMAKIN_LANES_REAL_H

#include "lanes/layout.h"

#ifndef DOUBLE_DOUBLE

typedef Lanes Real;
enum { REAL_PARTS = 1 };

PORTABLE Real real_of(Lanes x) {
  return x;
}

PORTABLE Lanes rounded(Real x) {
  return x;
}

PORTABLE Real real_add(Real a, Real b) {
  return a + b;
}

PORTABLE Real real_negate(Real x) {
  return -x;
}

PORTABLE Real real_multiply(Real a, Real b) {
  return a * b;
}

PORTABLE Real real_divide(Real a, Real b) {
  return a / b;
}

PORTABLE Real real_sqrt(Real x) {
  return lanes_sqrt(x);
}

PORTABLE Real real_choose(LaneMask mask, Real chosen, Real otherwise) {
  return lanes_choose(mask, chosen, otherwise);
}

PORTABLE Real load_real(Paged array, u64 event, int number) {
  return load_lanes(array, event, number);
}

PORTABLE void store_real(Paged array, u64 event, int number, Real x) {
  store_lanes(array, event, number, x);
}

#else

typedef struct {
  Lanes high, low; /* `high` is high + low, rounded to a double */
} Real;
enum { REAL_PARTS = 2 };

PORTABLE Real real_of(Lanes x) {
  return (Real){x, every_lane(0)};
}

PORTABLE Lanes rounded(Real x) {
  return x.high;
}

/* Returns a + b and its rounding error (Knuth's two-sum). */
PORTABLE Real exact_sum(Lanes a, Lanes b) {
  const Lanes sum = a + b, from_b = sum - a;
  return (Real){sum, (a - (sum - from_b)) + (b - from_b)};
}

/* The same in fewer operations, for |large| >= |small|. */
PORTABLE Real ordered_sum(Lanes large, Lanes small) {
  const Lanes sum = large + small;
  return (Real){sum, small - (sum - large)};
}

/* Returns a b and its rounding error. The variants with and without a fused multiply-add are both
 * exact, and so give the same bits. */
PORTABLE Real exact_product(Lanes a, Lanes b) {
  const Lanes product = a * b;
#if defined(LANES_TARGET)
  return (Real){product, _mm256_fmsub_pd(a, b, product)};
#elif defined(FP_FAST_FMA)
  return (Real){product, fma(a, b, -product)};
#else
  const double splitter = 134217729; /* 2^27 + 1, which splits a mantissa into halves */
  const double a1 = splitter * a - (splitter * a - a), a2 = a - a1;
  const double b1 = splitter * b - (splitter * b - b), b2 = b - b1;
  return (Real){product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2};
#endif
}

/* The error is small relative to the operands, but not relative to a sum that cancels. */
PORTABLE Real real_add(Real a, Real b) {
  const Real sum = exact_sum(a.high, b.high);
  return ordered_sum(sum.high, sum.low + (a.low + b.low));
}

PORTABLE Real real_negate(Real x) {
  return (Real){-x.high, -x.low};
}

PORTABLE Real real_multiply(Real a, Real b) {
  const Real product = exact_product(a.high, b.high);
  return ordered_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

PORTABLE Real real_divide(Real a, Real b) {
  const Lanes first = a.high / b.high;
  const Real rest = real_add(a, real_multiply(b, real_of(-first)));
  return ordered_sum(first, rest.high / b.high);
}

PORTABLE Real real_sqrt(Real x) {
  const Lanes first = lanes_sqrt(x.high);
  const Real rest = real_add(x, exact_product(first, -first));
  return ordered_sum(first, rest.high / lanes_max(first + first, every_lane(1e-300)));
}

PORTABLE Real real_choose(LaneMask mask, Real chosen, Real otherwise) {
  return (Real){lanes_choose(mask, chosen.high, otherwise.high),
                lanes_choose(mask, chosen.low, otherwise.low)};
}

/* An event's high parts are all stored before its low parts, so that code in plain double can read
 * the first half as ordinary numbers. */
PORTABLE Real load_real(Paged array, u64 event, int number) {
  return (Real){load_lanes(array, event, number),
                load_lanes(array, event, array.width / 2 + number)};
}

PORTABLE void store_real(Paged array, u64 event, int number, Real x) {
  store_lanes(array, event, number, x.high);
  store_lanes(array, event, array.width / 2 + number, x.low);
}

#endif

PORTABLE Real real_constant(double x) {
  return real_of(every_lane(x));
}

PORTABLE Real real_subtract(Real a, Real b) {
  return real_add(a, real_negate(b));
}

/* Returns a b + c. Despite the name it rounds twice, so that machines without a fused multiply-add
 * give the same bits. */
PORTABLE Real real_fma(Real a, Real b, Real c) {
  return real_add(real_multiply(a, b), c);
}

#endif
