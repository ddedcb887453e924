/* For headers that are compiled both into the library and, at run time, for a GPU. They include
 * no system header, and round alike everywhere: they use only operations that IEEE 754 defines
 * exactly, and are compiled without contraction. */
#ifndef SIGMAKIN_RAMBO_PORTABLE_H
#define SIGMAKIN_RAMBO_PORTABLE_H

#if defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__)
#define PORTABLE static __device__ inline __attribute__((always_inline))
/* An array stays in a GPU's registers only if every index is a constant. */
#define UNROLLED _Pragma("unroll")
#define UNROLLED_ON_HOST_TOO UNROLLED
#else
#include <math.h>
#define PORTABLE static inline __attribute__((always_inline, unused))
#define UNROLLED
#define UNROLLED_ON_HOST_TOO _Pragma("GCC unroll 10")
#endif

typedef unsigned int u32;
typedef unsigned long long u64;

#endif
