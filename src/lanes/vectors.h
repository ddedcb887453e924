/* The types and operations of portable.h for a CPU's vector of LANES doubles, by the vector
 * extensions of GCC and Clang. Only portable.h includes this file. */
#ifndef SIGMAKIN_LANES_VECTORS_H
#define SIGMAKIN_LANES_VECTORS_H

enum { GROUP_VECTORS = 4 };

/* These need only the alignment of one element, since the caller's arrays may have no more. */
typedef double Lanes __attribute__((vector_size(8 * LANES), aligned(8), may_alias));
typedef float FloatLanes __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef u64 LaneBits __attribute__((vector_size(8 * LANES)));
typedef LaneBits LaneWord; /* a 32-bit word in each lane; the upper 32 bits are ignored */
typedef long LaneMask __attribute__((vector_size(8 * LANES)));

#define CONVERT_LANES(x, type) __builtin_convertvector(x, type)

PORTABLE LaneBits lane_numbers(void) {
  LaneBits numbers = {0};
  UNROLLED_ON_HOST_TOO for (int lane = 0; lane < LANES; lane++) {
    numbers[lane] = (u64)lane;
  }
  return numbers;
}

PORTABLE Lanes lanes_choose(LaneMask mask, Lanes chosen, Lanes otherwise) {
  return (Lanes)((mask & (LaneMask)chosen) | (~mask & (LaneMask)otherwise));
}

PORTABLE Lanes gather(const double *table, LaneBits index) {
  Lanes numbers = {0};
  UNROLLED_ON_HOST_TOO for (int lane = 0; lane < LANES; lane++) {
    numbers[lane] = table[index[lane]];
  }
  return numbers;
}

PORTABLE LaneBits bits_if(LaneMask mask, u64 bits) {
  return (LaneBits)mask & bits;
}

/* The operations that the vector extensions lack need each instruction set's intrinsics. */
#if defined(__aarch64__)
#include <arm_neon.h>
#define SQRT(x) vsqrtq_f64(x)
#define ANY(mask) (vmaxvq_u32((uint32x4_t)(mask)) != 0)
#define PRODUCT(factor, word) vmull_n_u32(vmovn_u64((uint64x2_t)(word)), factor)
#elif LANES == 2
#include <emmintrin.h>
#define SQRT(x) _mm_sqrt_pd(x)
#define LEAST(a, b) _mm_min_pd(a, b)
#define GREATEST(a, b) _mm_max_pd(a, b)
#define ANY(mask) _mm_movemask_pd((__m128d)(mask))
#define PRODUCT(factor, word) _mm_mul_epu32(_mm_set1_epi64x(factor), (__m128i)(word))
#elif LANES == 4
#include <immintrin.h>
#define SQRT(x) _mm256_sqrt_pd(x)
#define LEAST(a, b) _mm256_min_pd(a, b)
#define GREATEST(a, b) _mm256_max_pd(a, b)
#define ANY(mask) _mm256_movemask_pd((__m256d)(mask))
#define PRODUCT(factor, word) _mm256_mul_epu32(_mm256_set1_epi64x(factor), (__m256i)(word))
#else
#include <immintrin.h>
#define SQRT(x) _mm512_sqrt_pd(x)
#define LEAST(a, b) _mm512_min_pd(a, b)
#define GREATEST(a, b) _mm512_max_pd(a, b)
#define ANY(mask) _mm512_movepi64_mask((__m512i)(mask))
#define PRODUCT(factor, word) _mm512_mul_epu32(_mm512_set1_epi64(factor), (__m512i)(word))
#endif

PORTABLE Lanes lanes_sqrt(Lanes x) {
  return SQRT(x);
}

/* As gather, for indices below 32. AVX-512 looks them up in registers, which is several times as
 * fast. */
PORTABLE Lanes gather_of_32(const double *table, LaneBits index) {
#if LANES == 8
  const Lanes *parts = (const Lanes *)table;
  return _mm512_mask_blend_pd(_mm512_test_epi64_mask((__m512i)index, _mm512_set1_epi64(16)),
                              _mm512_permutex2var_pd(parts[0], (__m512i)index, parts[1]),
                              _mm512_permutex2var_pd(parts[2], (__m512i)index, parts[3]));
#else
  return gather(table, index);
#endif
}

PORTABLE int any_lane(LaneMask mask) {
  return ANY(mask);
}

PORTABLE LaneBits word_product(u32 factor, LaneWord word) {
  return (LaneBits)PRODUCT(factor, word);
}

#endif
