/* The sampler on a GPU, a thread for each trial. The host defines LEGS, MOST_SETS, MOST_NODES and
 * BLOCK_THREADS. */
#include "phasespace/sampler.h"

#define KERNEL extern "C" __global__ void __launch_bounds__(BLOCK_THREADS)
#define THREAD (blockIdx.x * BLOCK_THREADS + threadIdx.x)

/* Points that pass take the next free slot. Their order varies, but each keeps its place among the
 * trials.
 */
KERNEL sigmakin_draw(const SamplerTables tables, const Series series, u32 first, u32 count,
                     const Points points, u32 *trials, u32 *kept) {
  Momentum p[LEGS];
  double frame[FRAME_NUMBERS];
  if (THREAD >= count || !sampler_draw(tables, LEGS, series, first + THREAD, p, frame))
    return;
  const u32 slot = atomicAdd(kept, 1U);
  store_point(points, slot, LEGS, p, frame);
  trials[slot] = THREAD;
}

KERNEL sigmakin_weigh(const SamplerTables tables, const Points points, const Factors factors,
                      u32 kept) {
  if (THREAD < kept)
    sampler_weigh(tables, LEGS, points, factors, THREAD);
}

KERNEL sigmakin_finish(const Factors factors, const double *values, const u32 *trials, u32 kept,
                       double *weights, unsigned char *outside) {
  if (THREAD >= kept)
    return;
  weights[trials[THREAD]] = factors.factor[THREAD] * values[THREAD];
  outside[trials[THREAD]] = factors.outside[THREAD] > 0;
}
