/* The GPU's kernels for points that the caller gives. arrays/on_gpu.c launches them. */
#include "phasespace/backends/gpu_sampler.inc"
#include "phasespace/given.h"

KERNEL sigmakin_find_outside(const Cube cube, u32 count, u32 *first) {
  if (THREAD < count && !is_in_cube(cube, THREAD))
    atomicMin(first, THREAD);
}

/* As sigmakin_draw, for the points of one group. */
KERNEL sigmakin_map(const SamplerTables tables, const Cube cube, const CubeSlice slice, u32 count,
                    const Points points, u32 *rows, u32 *kept) {
  if (THREAD >= count || !is_in_slice(cube, THREAD, slice))
    return;
  Momentum p[LEGS];
  double frame[FRAME_NUMBERS];
  const int passes = cube_draw(tables, LEGS, cube, THREAD, p, frame);
  cube_store(tables.sampler, LEGS, cube, THREAD, slice.group, p, frame);
  if (!passes)
    return;
  const u32 slot = atomicAdd(kept, 1U);
  store_point(points, slot, LEGS, p, frame);
  rows[slot] = THREAD;
}

KERNEL sigmakin_assign(const SamplerTables tables, const LegAssignment assignment,
                       const double *momenta, u32 count, const Paged for_kernel,
                       const PointFactors factors) {
  if (THREAD < count)
    assignment_weigh(tables, LEGS, &assignment, momenta, THREAD, for_kernel, factors);
}

/* Adds the points' terms to their rows, which are their own numbers if `rows` is NULL. */
KERNEL sigmakin_add(const PointFactors factors, const double *values, double factor,
                    const u32 *rows, u32 count, double *sums, u32 *first_not_finite) {
  if (THREAD >= count)
    return;
  const u32 row = rows ? rows[THREAD] : THREAD;
  sums[row] += factor * factors.factor[THREAD] * values[THREAD];
  if (sums[row] - sums[row] != 0)
    atomicMin(first_not_finite, row);
}
