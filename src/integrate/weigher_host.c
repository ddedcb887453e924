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
  double factor[BLOCK], alpha_s[BLOCK], outside[BLOCK];
  u32 trials[BLOCK];
} PointBuffers;

/* Few points of a block go on after sifting, so they wait for others to fill the kernel's vectors.
 */
typedef struct {
  PointBuffers drawn, waiting;
  double values[BLOCK], block_guesses[BLOCK];
  bool goes_on[BLOCK];
  double weights[MOST_TRIALS], guesses[MOST_TRIALS];
  unsigned char marks[MOST_TRIALS];
  Bytes lent;
} HostBuffers;

static sk_status host_start(Weigher *weigher, sk_error *error) {
  HostBuffers *buffers = weigher->state =
      aligned_alloc(_Alignof(HostBuffers), (size_t)weigher->threads * sizeof(HostBuffers));
  if (!buffers)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  for (int thread = 0; thread < weigher->threads; thread++)
    buffers[thread].lent = (Bytes){0};
  return SK_OK;
}

static sk_status host_lend(const Weigher *weigher, int thread, size_t bytes, void **memory,
                           sk_error *error) {
  Bytes *lent = &((HostBuffers *)weigher->state)[thread].lent;
  if (!bytes_reserve(lent, bytes))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  *memory = lent->data;
  return SK_OK;
}

static void host_stop(Weigher *weigher) {
  HostBuffers *buffers = weigher->state;
  for (int thread = 0; buffers && thread < weigher->threads; thread++)
    free(buffers[thread].lent.data);
  free(buffers);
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

typedef struct {
  Kernel *kernel;
  const HostSampler *sampler;
  SamplerTables tables;
  bool sifts_early;
  HostBuffers *buffers;
  Trials trials;
  KeptPoints drawn, waiting;
  u32 waiting_count;
} HostRun;

static KeptPoints points_in(PointBuffers *own, const Kernel *kernel) {
  const int page = kernel->request.machine.page_events;
  return (KeptPoints){{{own->momenta, kernel_momentum_numbers(kernel), page, 8},
                       {own->frames, FRAME_NUMBERS, page, 8}},
                      {own->factor, own->alpha_s, own->outside},
                      own->trials};
}

static sk_status evaluate(const HostRun *run, KeptPoints kept, u32 count, sk_error *error) {
  HostBuffers *buffers = run->buffers;
  const Job job = weigher_job(kept.points.momenta, kept.factors.alpha_s, buffers->values, count);
  if (count)
    TRY(run->kernel->backend->run(run->kernel, &job, error));
  for (u32 k = 0; k < count; k++) {
    const u32 place = kept.trials[k] - run->trials.first;
    buffers->weights[place] = kept.factors.factor[k] * buffers->values[k];
    buffers->marks[place] = TRIAL_WENT_ON | (kept.factors.outside[k] > 0 ? TRIAL_OUTSIDE : 0);
  }
  return SK_OK;
}

static sk_status evaluate_waiting(HostRun *run, sk_error *error) {
  const u32 count = run->waiting_count;
  run->waiting_count = 0;
  if (run->sifts_early) {
    for (u32 slot = count; slot % MOST_LANES; slot++)
      keep_point(run->waiting, slot, run->waiting, 0, false);
    run->sampler->weigh(run->tables, run->waiting.points, run->waiting.factors, count);
  }
  return evaluate(run, run->waiting, count, error);
}

static sk_status sift(HostRun *run, u32 count, sk_error *error) {
  HostBuffers *buffers = run->buffers;
  run->sampler->sift(run->tables, run->trials.series, run->drawn, count, buffers->block_guesses,
                     buffers->goes_on);
  for (u32 k = 0; k < count; k++) {
    buffers->guesses[run->drawn.trials[k] - run->trials.first] = buffers->block_guesses[k];
    if (buffers->goes_on[k])
      keep_point(run->waiting, run->waiting_count++, run->drawn, k, !run->sifts_early);
    if (run->waiting_count == BLOCK)
      TRY(evaluate_waiting(run, error));
  }
  return SK_OK;
}

static sk_status host_weigh(const Weigher *weigher, int thread, Trials trials, Weights *weights,
                            sk_error *error) {
  const Integrand *integrand = &weigher->integrands[trials.series.group];
  Kernel *kernel = &weigher_plan(weigher, thread, (int)trials.series.group)->kernel;
  HostBuffers *buffers = (HostBuffers *)weigher->state + thread;
  HostRun run = {kernel,
                 host_sampler_for(integrand),
                 integrand_tables(integrand),
                 integrand_sifts_early(integrand),
                 buffers,
                 trials,
                 points_in(&buffers->drawn, kernel),
                 points_in(&buffers->waiting, kernel),
                 0};
  const size_t bytes = trials.count * sizeof(double);
  *weights = (Weights){memset(buffers->weights, 0, bytes),
                       integrand_is_sifted(integrand) ? memset(buffers->guesses, 0, bytes) : NULL,
                       memset(buffers->marks, 0, trials.count), 0};
  for (u32 done = 0; done < trials.count; done += BLOCK) {
    const u32 count = trials.count - done < BLOCK ? trials.count - done : BLOCK;
    const u32 kept = run.sampler->draw(run.tables, trials.series, trials.first + done, count,
                                       run.drawn.points, run.drawn.trials);
    if (!run.sifts_early)
      run.sampler->weigh(run.tables, run.drawn.points, run.drawn.factors, kept);
    TRY(weights->guess ? sift(&run, kept, error) : evaluate(&run, run.drawn, kept, error));
    weights->passed += kept;
  }
  return evaluate_waiting(&run, error);
}

const WeigherKind host_weigher = {.most_trials = MOST_TRIALS,
                                  .least_trials = BLOCK,
                                  .most_round_events = 1024,
                                  .survivor_cost = 16,
                                  .training_cost = 3e5,
                                  .trainers = 1,
                                  .start = host_start,
                                  .run = host_weigh,
                                  .lend = host_lend,
                                  .stop = host_stop};
