/* Weighs the caller's points on the CPU. Each thread takes blocks of them. */
#include "arrays/weigh.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK = 8192, RUN = 512 }; /* a block has points of all groups, and a run those of one */

typedef struct {
  _Alignas(64) double momenta[2 * 4 * MAX_LEGS * RUN]; /* doubled for double-double precision */
  double frames[FRAME_NUMBERS * RUN];
  double factor[RUN], alpha_s[RUN], outside[RUN], values[RUN];
  u32 rows[RUN];
  bool passes[RUN];
} Buffers;

typedef struct {
  const sk_integrand *integrand;
  const sk_map_job *map;
  const sk_sum_job *sum;
} Work;

typedef sk_status BlockWork(Work work, u64 first, u32 count, Buffers *buffers, sk_error *error);

static sk_status in_blocks(BlockWork *function, Work work, u64 events, u32 block, sk_error *error) {
  sk_status status = SK_OK;
#pragma omp parallel if (events > block)
  {
    Buffers *buffers = aligned_alloc(_Alignof(Buffers), sizeof *buffers);
    sk_error cause = {"out of memory"};
    sk_status own = buffers ? SK_OK : SK_ERROR_MEMORY;
#pragma omp for schedule(dynamic)
    for (u64 first = 0; first < events; first += block)
      if (own == SK_OK)
        own = function(work, first, events - first < block ? (u32)(events - first) : block, buffers,
                       &cause);
    free(buffers);
#pragma omp critical(given_points)
    if (own != SK_OK)
      status = FAIL(error, own, "%s", cause.message);
  }
  return status;
}

static Points points_in(Buffers *buffers, const Kernel *kernel) {
  const int page = kernel->request.machine.page_events;
  return (Points){{buffers->momenta, kernel_momentum_numbers(kernel), page, 8},
                  {buffers->frames, FRAME_NUMBERS, page, 8}};
}

/* Maps the points in the buffers' rows, and weighs those that pass the cuts. */
static sk_status map_run(const sk_integrand *whole, Cube cube, CubeSlice slice, u32 count,
                         Buffers *buffers, sk_error *error) {
  const Integrand *integrand = &whole->integrator.integrands[slice.group];
  const HostSampler *host = host_sampler_for(integrand);
  Kernel *kernel = kernel_of(whole, slice.group);
  const Points points = points_in(buffers, kernel);
  u32 *rows = buffers->rows, kept = 0;
  const KeptPoints own = {points, {buffers->factor, buffers->alpha_s, buffers->outside}, rows};
  for (u32 slot = count; slot % MOST_LANES; slot++)
    rows[slot] = rows[0];
  host->map(integrand_tables(integrand), cube, rows, count, points, buffers->passes);
  for (u32 slot = 0; slot < count; slot++) {
    Momentum p[MAX_LEGS];
    double frame[FRAME_NUMBERS];
    load_point(points, slot, integrand->sampler.legs, p, frame);
    cube_store(&integrand->sampler, integrand->sampler.legs, cube, rows[slot], slice.group, p,
               frame);
    if (buffers->passes[slot])
      keep_point(own, kept++, own, slot, false);
  }
  if (!kept)
    return SK_OK;
  for (u32 slot = kept; slot % MOST_LANES; slot++)
    keep_point(own, slot, own, 0, false);
  host->weigh(integrand_tables(integrand), points, own.factors, kept);
  const Job job = weigher_job(points.momenta, buffers->alpha_s, buffers->values, kept);
  TRY(kernel->backend->run(kernel, &job, error));
  for (u32 slot = 0; slot < kept; slot++)
    cube.weights[rows[slot]] = slice.factor * buffers->factor[slot] * buffers->values[slot];
  return SK_OK;
}

static sk_status map_block(Work work, u64 first, u32 count, Buffers *buffers, sk_error *error) {
  const Cube cube = cube_from(work.integrand, work.map, first);
  for (int k = 0; k < work.integrand->slices.count; k++) {
    const CubeSlice slice = work.integrand->slices.at[k];
    for (u32 row = 0; row < count;) {
      u32 taken = 0;
      for (; row < count && taken < RUN; row++)
        if (is_in_slice(cube, row, slice))
          buffers->rows[taken++] = row;
      if (taken)
        TRY(map_run(work.integrand, cube, slice, taken, buffers, error));
    }
  }
  return SK_OK;
}

sk_status map_on_host(const sk_integrand *integrand, const sk_map_job *job, Faults *faults,
                      sk_error *error) {
  for (u64 event = 0; event < job->events; event++)
    if (!is_in_cube(cube_from(integrand, job, event), 0)) {
      faults->outside = event;
      return SK_OK;
    }
  const u32 block = integrand->slices.count == 1 ? RUN : BLOCK;
  TRY(in_blocks(map_block, (Work){integrand, job, NULL}, job->events, block, error));
  for (u64 event = job->events; event-- > 0;)
    if (!isfinite(job->weights[event]))
      faults->not_finite = event;
  return SK_OK;
}

static sk_status sum_block(Work work, u64 first, u32 count, Buffers *buffers, sk_error *error) {
  const Integrator *integrator = &work.integrand->integrator;
  const Assignments *assignments = &work.integrand->assignments[work.sum->process];
  const int legs = work.sum->legs;
  double *sums = memset(work.sum->values + first, 0, count * sizeof *sums);
  for (int k = 0; k < assignments->list.count; k++) {
    const LegAssignment *assignment = &assignments->list.at[k];
    const Integrand *integrand = &integrator->integrands[assignment->group];
    Kernel *kernel = kernel_of(work.integrand, assignment->group);
    const Paged momenta = points_in(buffers, kernel).momenta;
    if (integrand->sampler.double_double)
      memset(buffers->momenta, 0, array_bytes(momenta, count));
    for (u32 row = 0; row < count; row++)
      assignment_weigh(integrand_tables(integrand), legs, assignment,
                       work.sum->momenta + first * 4 * (u64)legs, row, momenta,
                       (PointFactors){buffers->factor, buffers->alpha_s, NULL});
    if (integrand->sampler.double_double)
      host_sampler_wide_64.prepare(&(PoleScheme){0}, integrand->sampler.mass, momenta, count,
                                   buffers->outside);
    const Job job = weigher_job(momenta, buffers->alpha_s, buffers->values, count);
    TRY(kernel->backend->run(kernel, &job, error));
    for (u32 row = 0; row < count; row++)
      sums[row] +=
          integrator->collision->polarisation_factor * buffers->factor[row] * buffers->values[row];
  }
  return SK_OK;
}

sk_status sum_on_host(const sk_integrand *integrand, const sk_sum_job *job, sk_error *error) {
  return in_blocks(sum_block, (Work){integrand, NULL, job}, job->events, RUN, error);
}
