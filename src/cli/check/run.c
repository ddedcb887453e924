#include "cli/check/run.h"

#include "cli/common/program.h"
#include "cli/common/progress_log.h"
#include "support/error.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Whether a back end can run on its first GPU, and if not, why. */
typedef struct {
  bool can_run, has_gpu, is_faulty;
  sk_error obstacle;
} GpuProbe;

static GpuProbe probe(const char *backend) {
  GpuProbe found;
  int count;
  const sk_status status = sk_gpu_backend_available(backend, &found.obstacle);
  found.can_run = status == SK_OK;
  found.is_faulty = status == SK_ERROR_DEVICE;
  found.has_gpu = found.can_run || sk_gpu_count(backend, &count, NULL) == SK_OK;
  return found;
}

static void add_obstacle(sk_error *list, const GpuProbe *probe) {
  const size_t length = strlen(list->message);
  snprintf(list->message + length, sizeof list->message - length, "%s%.1000s", length ? "; " : "",
           probe->obstacle.message);
}

/* Returns the GPU back end that can run, or NULL. It tries `wanted`, or cuda and hip if that is
 * NULL. `error` gets every reason why one cannot run, and `passed_over` only the reasons that
 * concern a GPU that is present. A probe sees only the first GPU, so any that --device names are
 * checked later, by their plans. */
static const char *find_gpu(const CheckOptions *options, const char *wanted, sk_error *passed_over,
                            sk_error *error) {
  const char *const both[] = {"cuda", "hip", NULL}, *const one[] = {wanted, NULL};
  const char *with_gpus = NULL;
  *passed_over->message = *error->message = '\0';
  for (const char *const *backend = wanted ? one : both; *backend; backend++) {
    const GpuProbe found = probe(*backend);
    if (found.can_run)
      return *backend;
    add_obstacle(error, &found);
    if (found.has_gpu || found.is_faulty)
      add_obstacle(passed_over, &found);
    if (found.has_gpu && !with_gpus)
      with_gpus = *backend;
  }
  if (!with_gpus || !options->flags.values[OPTION_DEVICE])
    return NULL;
  *passed_over->message = '\0';
  return with_gpus;
}

static void warn_of_gpu(const sk_error *passed_over, const char *backend) {
  char text[sizeof passed_over->message + 96];
  snprintf(text, sizeof text, "the %s back end runs, because a GPU cannot be used: %s", backend,
           passed_over->message);
  if (*passed_over->message)
    print_warning(text);
}

/* Planning needs no GPU, so a faulty kernel flag can be reported on any machine. The default
 * process stands in for the user's, because it is planned at once. */
static void check_kernel_flags(const CheckOptions *options, const char *backend) {
  Flags kernel = options->flags;
  kernel.values[OPTION_BACKEND] = backend ? backend : "cuda";
  kernel.values[OPTION_PROCESS] = kernel.values[OPTION_CARD] = kernel.values[OPTION_DEVICE] = NULL;
  kernel.values[OPTION_MODEL] = kernel.values[OPTION_SET] = NULL;
  sk_plan *plan;
  sk_error error;
  if (kernel_plan(&kernel, &plan, &error) == SK_ERROR_ARGUMENT)
    die("%s", error.message);
  sk_plan_destroy(plan);
}

const char *run_choose_backend(CheckRun *run) {
  const CheckOptions *options = run->options;
  const char *named = options->flags.values[OPTION_BACKEND];
  if (named && !is_gpu_backend(named))
    return named;
  const GpuFlag kernel_flag = kernel_gpu_flag(&options->flags);
  const char *wanted = named ? named : kernel_flag.backend;
  sk_error passed_over;
  const char *found = find_gpu(options, wanted, &passed_over, &run->error);
  if (found) {
    warn_of_gpu(&passed_over, found);
    timers_lap(&run->timers, TIMER_GPU_INIT);
    return found;
  }
  if (kernel_flag.name)
    check_kernel_flags(options, wanted);
  if (named)
    die("%s", run->error.message);
  const char *gpu_flag = kernel_flag.name ? kernel_flag.name : options->device_flag;
  if (gpu_flag)
    die("--%s needs a GPU: %s", gpu_flag, run->error.message);
  if (options->debug)
    printf("DEBUG: running on the CPU: %s\n", run->error.message);
  warn_of_gpu(&passed_over, "cpu");
  return "cpu";
}

static sk_place place_or(Where where, sk_place otherwise) {
  if (where == WHERE_DEFAULT)
    return otherwise;
  return where == WHERE_DEVICE ? SK_DEVICE : SK_HOST;
}

static void choose_places(CheckRun *run) {
  const CheckOptions *options = run->options;
  run->on_gpu = run->info->warp_threads > 0;
  if (options->device_flag && !run->on_gpu)
    die("--%s needs a GPU, but the %s back end runs on the host", options->device_flag,
        run->info->backend);
  const bool stay_on_gpu = run->on_gpu && !options->bridge;
  run->rambo_place = place_or(options->rambo, stay_on_gpu ? SK_DEVICE : SK_HOST);
  run->random_place = place_or(options->random, run->rambo_place);
}

static double choose_sqrts(const CheckRun *run) {
  if (run->options->sqrts > 0)
    return run->options->sqrts;
  /* A decay runs at its particle's mass. If that is zero, RAMBO gives the error message. */
  const double mass = sk_plan_mass(run->plan, 0);
  return run->info->incoming == 1 && mass > 0 ? mass : 1500;
}

static void print_setup(const CheckRun *run) {
  const sk_plan_info *info = run->info;
  if (run->on_gpu)
    printf("DEBUG: back end %s on %s (%s): blocks of %d threads for %d events, %d registers a "
           "thread, %d bytes spilled\n",
           info->backend, info->device, info->arch, info->block_threads, info->block_events,
           info->registers, info->spill_bytes);
  else
    printf("DEBUG: back end %s (%s): OpenMP threads %d, SIMD lanes %d\n", info->backend, info->arch,
           info->host_threads, info->page_events);
}

static void reserve(CheckRun *run, sk_buffer buffer, sk_place place) {
  require(sk_batch_reserve(run->batch, buffer, place, &run->error), &run->error);
}

/* Exactly the buffers that the iterations use, so that none is first touched while timed. */
static void reserve_buffers(CheckRun *run) {
  reserve(run, SK_MOMENTA, SK_DEVICE);
  reserve(run, SK_VALUES, SK_DEVICE);
  if (!run_draws_in_rambo(run)) {
    reserve(run, SK_RANDOM, run->random_place);
    reserve(run, SK_RANDOM, run->rambo_place);
  }
  reserve(run, SK_MOMENTA, run->rambo_place);
  reserve(run, SK_WEIGHTS, run->rambo_place);
  if (run->options->verbose || run->options->bridge) {
    reserve(run, SK_MOMENTA, SK_HOST);
    reserve(run, SK_VALUES, SK_HOST);
  }
}

void run_start(CheckRun *run, const CheckOptions *options) {
  *run = (CheckRun){.options = options, .seconds_3.min = INFINITY, .seconds_3a.min = INFINITY};
  timers_start(&run->timers);
}

static void seed_generator(CheckRun *run) {
  if (strcmp(run->info->rng, "philox") == 0 || run->share.first == run->share.end)
    return;
  require(sk_batch_seed(run->batch, run->random_place, run->options->seed, run->share.first_event,
                        &run->error),
          &run->error);
  timers_lap(&run->timers, TIMER_SEED);
}

void run_open(CheckRun *run, const char *backend, const char *device, WorkerShare share) {
  const CheckOptions *options = run->options;
  sk_error *error = &run->error;
  run->share = share;
  Flags kernel = options->flags;
  kernel.values[OPTION_BACKEND] = backend;
  kernel.values[OPTION_DEVICE] = device;
  progress_log_stage("planning", 0);
  require(kernel_plan(&kernel, &run->plan, error), error);
  run->info = sk_plan_describe(run->plan);
  run->sqrts = choose_sqrts(run);
  choose_places(run);
  timers_lap(&run->timers, TIMER_PLAN);
  progress_log_stage("compiling", 0);
  require(sk_plan_compile(run->plan, error), error);
  timers_lap(&run->timers, TIMER_COMPILE);
  require(sk_plan_load(run->plan, error), error);
  timers_lap(&run->timers, TIMER_LOAD);
  progress_log_stage("running", 0);
  require(sk_batch_create(run->plan, share.batch_events, &run->batch, error), error);
  timers_lap(&run->timers, TIMER_BATCH);
  reserve_buffers(run);
  timers_lap(&run->timers, TIMER_FIRST_TOUCH);
  seed_generator(run);
  if (options->debug)
    print_setup(run);
}

const char *run_platform(const CheckRun *run) {
  if (!run->on_gpu)
    return "CPP";
  return strcmp(run->info->backend, "hip") == 0 ? "HIP" : "CUDA";
}

void run_close(CheckRun *run) {
  sk_batch_destroy(run->batch);
  sk_plan_destroy(run->plan);
  free(run->device_numbers);
}

bool run_draws_in_rambo(const CheckRun *run) {
  return run->on_gpu && run->random_place == SK_DEVICE && run->rambo_place == SK_DEVICE &&
         strcmp(run->info->rng, "philox") == 0;
}

sk_status run_generate(CheckRun *run, sk_batch *batch, uint64_t iteration, Timers *timers) {
  const CheckOptions *options = run->options;
  sk_error *error = &run->error;
  const WorkerShare *share = &run->share;
  const uint64_t first_event =
      share->first_event + (iteration - share->first) * share->batch_events;
  if (run_draws_in_rambo(run)) {
    TRY(sk_batch_draw(batch, SK_DEVICE, options->seed, first_event, run->sqrts, error));
    timers_lap(timers, TIMER_RAMBO);
    return SK_OK;
  }
  if (options->common)
    TRY(sk_batch_random_common(batch, options->seed + iteration, error));
  else
    TRY(sk_batch_random(batch, run->random_place, options->seed, first_event, error));
  timers_lap(timers, TIMER_RANDOM);
  if (run->random_place != run->rambo_place) {
    TRY(sk_batch_copy(batch, SK_RANDOM, run->rambo_place, error));
    timers_lap(timers, run->rambo_place == SK_DEVICE ? TIMER_RANDOM_UP : TIMER_RANDOM_DOWN);
  }
  TRY(sk_batch_rambo(batch, run->rambo_place, run->sqrts, error));
  timers_lap(timers, TIMER_RAMBO);
  return SK_OK;
}

static sk_status copy(CheckRun *run, sk_buffer buffer, sk_place destination) {
  return sk_batch_copy(run->batch, buffer, destination, &run->error);
}

/* Makes the copies of the momenta that are timed with RAMBO. With --bridge, the upload is timed
 * with the kernel instead. */
static sk_status deliver_momenta(CheckRun *run) {
  const CheckOptions *options = run->options;
  if (run->rambo_place == SK_DEVICE && (options->verbose || options->bridge)) {
    TRY(copy(run, SK_MOMENTA, SK_HOST));
    timers_lap(&run->timers, TIMER_MOMENTA_DOWN);
  } else if (run->rambo_place == SK_HOST && run->on_gpu && !options->bridge) {
    TRY(copy(run, SK_MOMENTA, SK_DEVICE));
    timers_lap(&run->timers, TIMER_MOMENTA_UP);
  }
  return SK_OK;
}

static void widen(TimeRange *range, double value) {
  range->min = fmin(range->min, value);
  range->max = fmax(range->max, value);
}

static sk_status evaluate(CheckRun *run, double *seconds) {
  const CheckOptions *options = run->options;
  if (options->bridge)
    TRY(copy(run, SK_MOMENTA, SK_DEVICE));
  TRY(sk_batch_evaluate(run->batch, &run->error));
  if (options->bridge)
    TRY(copy(run, SK_VALUES, SK_HOST));
  *seconds = timers_lap(&run->timers, TIMER_KERNEL);
  widen(&run->seconds_3a, *seconds);
  if (run->on_gpu && options->verbose && !options->bridge) {
    TRY(copy(run, SK_VALUES, SK_HOST));
    *seconds += timers_lap(&run->timers, TIMER_VALUES_DOWN);
  }
  widen(&run->seconds_3, *seconds);
  return SK_OK;
}

static sk_status update_statistics(CheckRun *run, uint64_t iteration) {
  sk_error *error = &run->error;
  Subtree leaf = {.first = iteration, .iterations = 1};
  /* With --bridge, the values are summed on the host, so that the mean also checks their copy. */
  const sk_place values_place = run->options->bridge ? SK_HOST : SK_DEVICE;
  TRY(sk_batch_accumulate(run->batch, SK_VALUES, values_place, &leaf.values, error));
  TRY(sk_batch_accumulate(run->batch, SK_WEIGHTS, run->rambo_place, &leaf.weights, error));
  subtrees_add(&run->subtrees, leaf);
  timers_lap(&run->timers, TIMER_STATISTICS);
  return SK_OK;
}

sk_status run_iteration(CheckRun *run, uint64_t iteration, double *seconds) {
  TRY(run_generate(run, run->batch, iteration, &run->timers));
  TRY(deliver_momenta(run));
  TRY(evaluate(run, seconds));
  return update_statistics(run, iteration);
}
