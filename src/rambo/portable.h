/* For headers that are compiled both into the library and, at run time, for a GPU. They include
 * no system header, and round alike everywhere: they use only operations that IEEE 754 defines
 * exactly, and are compiled without contraction.
 *
 * They compute on Lanes, a double for each of LANES events. That is one event, unless the including
 * file names an instruction set in LANES_TARGET. */
#ifndef SIGMAKIN_RAMBO_PORTABLE_H
#define SIGMAKIN_RAMBO_PORTABLE_H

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
#include "rambo/vectors.h"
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

#endif
