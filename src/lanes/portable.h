/* The basis of code that is written once and runs as scalar C, in a CPU's vectors and on a GPU.
 *
 * Such code computes on the type Lanes, which holds a double for each of LANES events. By default,
 * and on a GPU, that is a plain double. A file that defines LANES_TARGET and LANES before its
 * includes gets a vector of that instruction set instead (see vectors.h). Lanes may disagree about
 * a condition, so a branch on data is written as a selection. For example, |x| is
 *
 *   lanes_choose(x < 0, -x, x)
 *
 * Headers written in this way are compiled into the library, and their text is also compiled for a
 * GPU at run time, where no system header exists. They give the same bits everywhere, because they
 * use only operations that IEEE 754 defines exactly, and are compiled without fusing
 * multiplications and additions. */
#ifndef SIGMAKIN_LANES_PORTABLE_H
#define SIGMAKIN_LANES_PORTABLE_H

#if defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__)
#define PORTABLE static __device__ inline __attribute__((always_inline))
/* An array stays in a GPU's registers only if every index is a constant. */
#define UNROLLED _Pragma("unroll")
#define UNROLLED_ON_HOST_TOO UNROLLED
#else
#include <math.h>
#ifdef LANES_TARGET
#define PORTABLE static inline __attribute__((always_inline, unused, target(LANES_TARGET)))
#else
#define PORTABLE static inline __attribute__((always_inline, unused))
#endif
#define UNROLLED
#define UNROLLED_ON_HOST_TOO _Pragma("GCC unroll 10")
#endif

typedef unsigned int u32;
typedef unsigned long long u64;

#ifdef LANES_TARGET
#include "lanes/vectors.h"
#else

enum { LANES = 1, GROUP_VECTORS = 1 };
typedef double Lanes;
typedef float FloatLanes;
typedef u64 LaneBits;
typedef u32 LaneWord;
typedef int LaneMask; /* the result of comparing Lanes */

#define CONVERT_LANES(x, type) ((type)(x))

PORTABLE LaneBits lane_numbers(void) {
  return 0;
}

PORTABLE Lanes lanes_sqrt(Lanes x) {
  return sqrt(x);
}

PORTABLE Lanes lanes_choose(LaneMask mask, Lanes chosen, Lanes otherwise) {
  return mask ? chosen : otherwise;
}

PORTABLE int any_lane(LaneMask mask) {
  return mask;
}

PORTABLE LaneBits word_product(u32 factor, LaneWord word) {
  return (u64)factor * word;
}

PORTABLE Lanes gather(const double *table, LaneBits index) {
  return table[index];
}

PORTABLE Lanes gather_of_32(const double *table, LaneBits index) {
  return table[index];
}

/* Returns `bits` in the lanes where the mask is true, and 0 in the others. */
PORTABLE LaneBits bits_if(LaneMask mask, u64 bits) {
  return mask ? bits : 0;
}

#endif

/* A CPU can work on a group of several vectors, doing each step for all of them before the next.
 * Their chains of dependent operations then overlap in its pipeline. */
enum { GROUP_EVENTS = GROUP_VECTORS * LANES };
#define EACH_VECTOR UNROLLED_ON_HOST_TOO for (int v = 0; v < GROUP_VECTORS; v++)

/* Broadcasts x. Subtracting zero, unlike adding it, keeps the sign of -0. */
PORTABLE Lanes every_lane(double x) {
  const Lanes zero = {0};
  return x - zero;
}

typedef union {
  Lanes number;
  LaneBits bits;
} LaneView;

PORTABLE LaneBits lanes_bits(Lanes number) {
  LaneView view;
  view.number = number;
  return view.bits;
}

PORTABLE Lanes lanes_from_bits(LaneBits bits) {
  LaneView view;
  view.bits = bits;
  return view.number;
}

/* For a whole number n below 2^52, the double 2^52 + n has n in its lowest bits. That converts
 * between doubles and integers in any instruction set. */
#define TWO_TO_52 4503599627370496.0

/* These two convert whole numbers in [0, 2^52). */
PORTABLE LaneBits lanes_to_index(Lanes whole) {
  return lanes_bits(whole + TWO_TO_52) & ((1ULL << 52) - 1);
}

PORTABLE Lanes lanes_from_index(LaneBits index) {
  return lanes_from_bits(index | lanes_bits(every_lane(TWO_TO_52))) - TWO_TO_52;
}

#ifndef LEAST
#define LEAST(a, b) lanes_choose((a) < (b), a, b)
#define GREATEST(a, b) lanes_choose((a) > (b), a, b)
#endif

/* These two return `b` if either operand is NaN. */
PORTABLE Lanes lanes_min(Lanes a, Lanes b) {
  return LEAST(a, b);
}

PORTABLE Lanes lanes_max(Lanes a, Lanes b) {
  return GREATEST(a, b);
}

/* For x in [0, 2^52). */
PORTABLE Lanes lanes_floor(Lanes x) {
  const Lanes nearest = x + TWO_TO_52 - TWO_TO_52;
  return nearest - lanes_choose(nearest > x, every_lane(1), every_lane(0));
}

#endif
