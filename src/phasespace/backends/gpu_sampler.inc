/* The sampler's GPU kernels, with a thread for each trial or point. integrate/weigher_gpu.c
 * launches them in order, with the kernel of |M|^2 before the last. gpu_sampler.c defines LEGS,
 * ROOM_FOR_SETS, ROOM_FOR_NODES, BLOCK_THREADS and ONLY_PLAIN. */
#include "phasespace/surrogate.h"

#define KERNEL extern "C" __global__ void __launch_bounds__(BLOCK_THREADS)
#define THREAD (blockIdx.x * BLOCK_THREADS + threadIdx.x)

/* Draws the trials, and compacts the points that pass the cuts. Their order varies from run to run,
 * so `trials` records which trial each came from. */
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

KERNEL sigmakin_weigh(const SamplerTables tables, const Points points, const PointFactors factors,
                      u32 kept) {
  if (THREAD < kept)
    sampler_weigh(tables, LEGS, points, factors, THREAD);
}

/* Notes each point's guessed weight under its trial, and compacts the points that go on. */
KERNEL sigmakin_sift(const SamplerTables tables, const Series series, u32 first, u32 count,
                     const KeptPoints from, const KeptPoints to, u32 *kept, double *guesses) {
  if (THREAD >= count)
    return;
  const u32 trial = from.trials[THREAD];
  if (surrogate_sift(tables, LEGS, series, first + trial, from, THREAD, guesses + trial))
    keep_point(to, atomicAdd(kept, 1U), from, THREAD,
               surrogate_in(tables)[SURROGATE_IS_WHOLE] == 0);
}

/* Multiplies each point's factor by its |M|^2, and stores the weight under its trial. */
KERNEL sigmakin_finish(const PointFactors factors, const double *values, const u32 *trials,
                       u32 kept, double *weights, unsigned char *marks) {
  if (THREAD >= kept)
    return;
  weights[trials[THREAD]] = factors.factor[THREAD] * values[THREAD];
  marks[trials[THREAD]] = TRIAL_WENT_ON | (factors.outside[THREAD] > 0 ? TRIAL_OUTSIDE : 0);
}
