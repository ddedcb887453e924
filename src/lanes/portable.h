/* For headers that are compiled both into the library and, at run time, for a GPU. They include
 * no system header, and round alike everywhere: they use only operations that IEEE 754 defines
 * exactly, and are compiled without contraction.
 *
 * They compute on Lanes, a double for each of LANES events. That is one event, unless the including
 * file names an instruction set in LANES_TARGET. */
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
typedef int LaneMask; /* what a comparison gives */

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

/* `bits` where the mask holds, and else 0. */
PORTABLE LaneBits bits_if(LaneMask mask, u64 bits) {
  return mask ? bits : 0;
}

#endif

/* A CPU takes each step for a group of vectors, whose long chains of operations then overlap. */
enum { GROUP_EVENTS = GROUP_VECTORS * LANES };
#define EACH_VECTOR UNROLLED_ON_HOST_TOO for (int v = 0; v < GROUP_VECTORS; v++)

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

/* 2^52 + n has the whole number n in its lowest bits. */
#define TWO_TO_52 4503599627370496.0

/* These two are for whole numbers in [0, 2^52). */
PORTABLE LaneBits lanes_to_index(Lanes whole) {
  return lanes_bits(whole + TWO_TO_52) & ((1ULL << 52) - 1);
}

PORTABLE Lanes lanes_from_index(LaneBits index) {
  return lanes_from_bits(index | lanes_bits(every_lane(TWO_TO_52))) - TWO_TO_52;
}

/* These two give `b` for a NaN. */
PORTABLE Lanes lanes_min(Lanes a, Lanes b) {
  return lanes_choose(a < b, a, b);
}

PORTABLE Lanes lanes_max(Lanes a, Lanes b) {
  return lanes_choose(a > b, a, b);
}

/* For x in [0, 2^52). */
PORTABLE Lanes lanes_floor(Lanes x) {
  const Lanes nearest = x + TWO_TO_52 - TWO_TO_52;
  return nearest - lanes_choose(nearest > x, every_lane(1), every_lane(0));
}

#endif
