/* The weigher for the host's CPUs, which runs the sampler in the same vectors as the kernel. */
#include "backend/host/vectors.h"
#include "integrate/weigher.h"
#include "phasespace/backends/host_sampler.h"

#include <stdlib.h>
#include <string.h>

/* Trials are processed in blocks, small enough that their points stay in the cache from the sampler
 * to the kernel. */
enum { MOST_TRIALS = 4096, BLOCK = 512 };

typedef struct {
  _Alignas(64) double momenta[2 * 4 * MAX_LEGS * BLOCK]; /* doubled for double-double precision */
  double frames[FRAME_NUMBERS * BLOCK];
  double factor[BLOCK], alpha_s[BLOCK], outside[BLOCK], values[BLOCK];
  u32 trials[BLOCK];
  double weights[MOST_TRIALS];
  unsigned char trial_outside[MOST_TRIALS];
} HostBuffers;

static sk_status host_start(Weigher *weigher, sk_error *error) {
  weigher->state =
      aligned_alloc(_Alignof(HostBuffers), (size_t)weigher->threads * sizeof(HostBuffers));
  return weigher->state ? SK_OK : FAIL(error, SK_ERROR_MEMORY, "out of memory");
}

static void host_stop(Weigher *weigher) {
  free(weigher->state);
}

/* The points are stored in the kernel's pages, so the sampler's vectors must be no wider than a
 * page. */
const HostSampler *host_sampler_for(const Integrand *integrand) {
  const Kernel *kernel = &integrand->group->plans[0]->kernel;
  if (integrand->sampler.double_double) {
#if defined(__x86_64__)
    if (strcmp(kernel->arch, "avx2") == 0)
      return &host_sampler_wide_256;
#endif
    return &host_sampler_wide_64;
  }
  if (integrand->sampler.rambo || kernel->request.machine.page_events == 1)
    return &host_sampler_64;
#if defined(__x86_64__)
  const HostVectors *vectors = host_vectors(kernel->arch);
  if (vectors != &host_vectors_128)
    return vectors == &host_vectors_512 ? &host_sampler_512 : &host_sampler_256;
#endif
  return &host_sampler_128;
}

static sk_status host_weigh(const Weigher *weigher, int thread, Trials trials, Weights *weights,
                            sk_error *error) {
  const Integrand *integrand = &weigher->integrands[trials.series.group];
  Kernel *kernel = &weigher_plan(weigher, thread, (int)trials.series.group)->kernel;
  const HostSampler *sampler = host_sampler_for(integrand);
  const SamplerTables tables = integrand_tables(integrand);
  HostBuffers *buffers = (HostBuffers *)weigher->state + thread;
  const int page = kernel->request.machine.page_events;
  const Points points = {{buffers->momenta, kernel_momentum_numbers(kernel), page, 8},
                         {buffers->frames, FRAME_NUMBERS, page, 8}};
  *weights = (Weights){memset(buffers->weights, 0, trials.count * sizeof(double)),
                       memset(buffers->trial_outside, 0, trials.count), 0};
  for (u32 done = 0; done < trials.count; done += BLOCK) {
    const u32 count = trials.count - done < BLOCK ? trials.count - done : BLOCK;
    const u32 kept =
        sampler->draw(tables, trials.series, trials.first + done, count, points, buffers->trials);
    if (!kept)
      continue;
    sampler->weigh(tables, points,
                   (PointFactors){buffers->factor, buffers->alpha_s, buffers->outside}, kept);
    const Job job = weigher_job(points.momenta, buffers->alpha_s, buffers->values, kept);
    TRY(kernel->backend->run(kernel, &job, error));
    for (u32 k = 0; k < kept; k++) {
      const u32 place = buffers->trials[k] - trials.first;
      weights->weight[place] = buffers->factor[k] * buffers->values[k];
      weights->outside[place] = buffers->outside[k] > 0;
    }
    weights->passed += kept;
  }
  return SK_OK;
}

const WeigherKind host_weigher = {.most_trials = MOST_TRIALS,
                                  .least_trials = BLOCK,
                                  .most_round_events = 1024,
                                  .survivor_cost = 16,
                                  .start = host_start,
                                  .run = host_weigh,
                                  .stop = host_stop};
