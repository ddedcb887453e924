/* A hill climb from the default kernel. Each round compiles some neighbours of the fastest kernel
 * so far side by side, and times them one by one. The fastest of many timings is also the luckiest,
 * so the leading candidates are timed again before one wins. */
#include "tune/tune.h"

#include "backend/cache.h"
#include "backend/host/host.h"
#include "plan/batch.h"
#include "plan/tuning_file.h"
#include "sigmakin/neighbours.h"
#include "support/bits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
  DEFAULT_SECONDS = 60,
  MOST_AT_ONCE = 32,
  FEWEST_BEFORE_MOVING = 6, /* neighbours tried before the search moves to a faster one */
  MOST_TRIED = 4096,
  LEADERS = 3,
  SEARCH_TURNS = 3,
  FINAL_TURNS = 11,
  FINAL_TURNS_TO_WIN = 9
};

static const double clear_gain = 1.02;
static const double compiler_bytes = 2e9; /* the memory that one compiler may need */

typedef struct {
  Tuning tuning;
  int number;
  sk_plan *plan; /* NULL after a failure */
  unsigned long source_checksum;
  Timing timing;
  sk_error problem;
} TunedKernel;

typedef struct {
  Tuning tuning;
  unsigned long source_checksum;
} Tried;

typedef struct {
  const Options *options;
  Options settled;
  sk_tune_job *job;
  double start;
  bool stopped;
  int at_once;
  TuningFile file;
  WorkFolder scratch;
  Baseline baseline;
  TunedKernel round[MOST_AT_ONCE];
  TunedKernel leaders[LEADERS]; /* the fastest that beat the default, in order; then no plan */
  Tuning centre;
  double centre_speedup;
  Neighbours queue;
  int next; /* in the queue */
  int tried_count;
  Tried tried[MOST_TRIED];
} Tuner;

static const Request *request_of(const Tuner *tuner) {
  return &tuner->baseline.plan->kernel.request;
}

static void report(Tuner *tuner, const TunedKernel *candidate, bool retimed, bool failed) {
  const sk_tune_job *job = tuner->job;
  char settings[sizeof job->settings];
  tuning_describe(&candidate->tuning, &request_of(tuner)->machine, settings, sizeof settings);
  const sk_trial trial = {.number = candidate->number,
                          .retimed = retimed,
                          .settings = settings,
                          .problem = failed ? candidate->problem.message : NULL,
                          .rate = failed ? 0 : candidate->timing.rate,
                          .speedup = failed ? 0 : candidate->timing.speedup,
                          .seconds = trial_clock() - tuner->start};
  if (job->progress && !job->progress(&trial, job->context))
    tuner->stopped = true;
}

/* ---- One round */

static sk_status checksum_source(sk_plan *plan, unsigned long *checksum, sk_error *error) {
  const char *source;
  TRY(kernel_source(&plan->kernel, &source, error));
  *checksum = crc32_z(0, (const unsigned char *)source, strlen(source));
  return SK_OK;
}

/* Some settings change nothing in some kernels. */
static bool repeats_a_kernel(const Tuner *tuner, const TunedKernel *candidate) {
  for (int k = 0; k < tuner->tried_count; k++)
    if (candidate->source_checksum && tuner->tried[k].source_checksum == candidate->source_checksum)
      return true;
  return false;
}

static void retire(TunedKernel *candidate) {
  plan_destroy(candidate->plan);
  candidate->plan = NULL;
}

static void compile(const Tuner *tuner, TunedKernel *candidate) {
  const sk_plan *usual = tuner->baseline.plan;
  Options options = *tuner->options;
  options.candidate = &candidate->tuning;
  options.cache_folder = tuner->scratch.path.text;
  sk_error *error = &candidate->problem;
  if (plan_create(usual->info.process, &options, &candidate->plan, error) != SK_OK)
    return;
  if (checksum_source(candidate->plan, &candidate->source_checksum, error) != SK_OK ||
      repeats_a_kernel(tuner, candidate) ||
      kernel_compile(&candidate->plan->kernel, error) != SK_OK)
    retire(candidate);
}

/* Puts the candidate among the leaders if it is fast enough, and else frees its plan. */
static void rank(Tuner *tuner, TunedKernel *candidate) {
  for (TunedKernel *leader = tuner->leaders; leader < tuner->leaders + LEADERS; leader++)
    if (candidate->plan &&
        candidate->timing.speedup > (leader->plan ? leader->timing.speedup : 1)) {
      const TunedKernel displaced = *leader;
      *leader = *candidate;
      *candidate = displaced;
    }
  retire(candidate);
}

static void judge(Tuner *tuner, TunedKernel *candidate) {
  const bool repeated = repeats_a_kernel(tuner, candidate);
  tuner->tried[tuner->tried_count++] = (Tried){candidate->tuning, candidate->source_checksum};
  if (repeated)
    return;
  candidate->number = ++tuner->job->tried;
  const bool failed =
      !candidate->plan || trial_run(&tuner->baseline, candidate->plan, SEARCH_TURNS,
                                    &candidate->timing, &candidate->problem) != SK_OK;
  tuner->job->skipped += failed;
  report(tuner, candidate, false, failed);
  if (failed)
    return;
  /* The default's first timing is short, and may have met a cold GPU. */
  const Timing *timing = &candidate->timing;
  tuner->baseline.rate = fmax(tuner->baseline.rate, timing->rate / timing->speedup);
  rank(tuner, candidate);
}

static void run_round(Tuner *tuner, int count) {
#pragma omp parallel for schedule(dynamic) num_threads(count)
  for (int k = 0; k < count; k++)
    compile(tuner, &tuner->round[k]);
  for (int k = 0; k < count; k++) {
    if (k == 0 || !tuner->stopped) /* the older file's kernel is timed in any case */
      judge(tuner, &tuner->round[k]);
    retire(&tuner->round[k]);
  }
}

/* ---- The search */

static bool is_new(const Tuner *tuner, int in_round, const Tuning *tuning) {
  for (int k = 0; k < tuner->tried_count; k++)
    if (memcmp(&tuner->tried[k].tuning, tuning, sizeof *tuning) == 0)
      return false;
  for (int k = 0; k < in_round; k++)
    if (memcmp(&tuner->round[k].tuning, tuning, sizeof *tuning) == 0)
      return false;
  return true;
}

static void enter(Tuner *tuner, int *count, const Tuning *tuning) {
  if (is_new(tuner, *count, tuning))
    tuner->round[(*count)++] = (TunedKernel){.tuning = *tuning};
}

/* Two changes that each helped may help together, so this enters the centre with the settings in
 * which `other` differs from `origin`. */
static void enter_blend(Tuner *tuner, int *count, const Tuning *origin, const TunedKernel *other) {
  Tuning blend = tuner->centre;
  if (!other->plan || other->tuning.strategy.staged != blend.strategy.staged)
    return;
  for (const Setting *setting = tuning_settings; setting < tuning_settings + SETTING_COUNT;
       setting++) {
    const uint32_t theirs = tuning_get(&other->tuning, setting);
    const uint32_t changed = theirs ^ tuning_get(origin, setting);
    const uint32_t taken = setting->kind == SETTING_MASK || !changed ? changed : UINT32_MAX;
    tuning_set(&blend, setting, (tuning_get(&blend, setting) & ~taken) | (theirs & taken));
  }
  Program *program;
  if (tuning_build(request_of(tuner), &blend, &program, NULL) != SK_OK)
    return;
  program_destroy(program);
  enter(tuner, count, &blend);
}

static sk_status move_to(Tuner *tuner, const Tuning *centre, double speedup, sk_error *error) {
  tuner->centre = *centre;
  tuner->centre_speedup = speedup;
  tuner->next = 0;
  return neighbours_find(request_of(tuner), centre, tuner->at_once, &tuner->queue, error);
}

static sk_status fill_round(Tuner *tuner, int most, int *count, sk_error *error) {
  const TunedKernel *best = &tuner->leaders[0];
  if (best->plan && best->timing.speedup > clear_gain * tuner->centre_speedup &&
      tuner->next >= smaller(FEWEST_BEFORE_MOVING, tuner->queue.count)) {
    const Tuning origin = tuner->centre;
    TRY(move_to(tuner, &best->tuning, best->timing.speedup, error));
    for (int k = 1; k < LEADERS && *count < most; k++)
      enter_blend(tuner, count, &origin, &tuner->leaders[k]);
  }
  while (*count < most && tuner->next < tuner->queue.count)
    enter(tuner, count, &tuner->queue.at[tuner->next++]);
  /* With no neighbour left to try, the search can still move on to a faster kernel. */
  if (!*count && best->plan && best->timing.speedup > clear_gain * tuner->centre_speedup)
    return fill_round(tuner, most, count, error);
  return SK_OK;
}

/* Runs rounds until the time is up. The first always runs, and a later one starts if half the time
 * of the last would end before the deadline. */
static sk_status search(Tuner *tuner, sk_error *error) {
  sk_tune_job *job = tuner->job;
  const double deadline = tuner->start + (job->seconds > 0 ? job->seconds : DEFAULT_SECONDS);
  int count = 0;
  if (tuner->file.has_tuning)
    enter(tuner, &count, &tuner->file.tuning);
  if (!tuner->stopped)
    TRY(move_to(tuner, &tuner->baseline.plan->tuning, 1, error));
  for (;; count = 0) {
    const double before = trial_clock();
    int most = smaller(tuner->at_once, MOST_TRIED - tuner->tried_count);
    most = job->candidates ? smaller(most, job->candidates - job->tried) : most;
    if (most > 0 && !tuner->stopped) {
      TRY(fill_round(tuner, most, &count, error));
      job->complete = !count;
    }
    if (!count)
      return SK_OK;
    run_round(tuner, count);
    const double now = trial_clock();
    tuner->stopped |= now + (now - before) / 2 > deadline;
  }
}

/* NULL if the default wins. */
static sk_status choose_winner(Tuner *tuner, const TunedKernel **winner, sk_error *error) {
  *winner = NULL;
  for (TunedKernel *leader = tuner->leaders; leader < tuner->leaders + LEADERS && leader->plan;
       leader++) {
    const bool failed = trial_run(&tuner->baseline, leader->plan, FINAL_TURNS, &leader->timing,
                                  &leader->problem) != SK_OK;
    report(tuner, leader, true, failed);
    if (!failed && leader->timing.turns_won >= FINAL_TURNS_TO_WIN &&
        leader->timing.speedup > (*winner ? (*winner)->timing.speedup : clear_gain))
      *winner = leader;
  }
  /* A fault on a GPU makes all that follows it fail, which must not pass for the default's win. */
  return batch_evaluate(tuner->baseline.batch, error);
}

/* ---- Before and after */

/* A damaged file is replaced, but one that a later version wrote is not. */
static sk_status open_file(Tuner *tuner, sk_error *error) {
  TuningFile *file = &tuner->file;
  TRY(tuning_file_find(&tuner->baseline.plan->kernel, tuner->options->tunings, TUNING_TO_WRITE,
                       file, error));
  TRY(tuning_file_prepare(file, error));
  if (!tuning_file_exists(file))
    return SK_OK;
  const sk_status status = tuning_file_read(file, error);
  file->has_tuning &= status == SK_OK;
  return file->too_new ? status : SK_OK;
}

static sk_status measure_default(Tuner *tuner, sk_error *error) {
  sk_plan *plan = tuner->baseline.plan;
  TRY(baseline_prepare(&tuner->baseline, tuner->options, error));
  tuner->tried[tuner->tried_count++].tuning = plan->tuning;
  TRY(checksum_source(plan, &tuner->tried[0].source_checksum, error));
  size_t memory;
  TRY(host_available(&plan->kernel, &memory, error));
  tuner->at_once = (int)fmax(
      1, fmin(smaller(plan->info.host_threads, MOST_AT_ONCE), (double)memory / compiler_bytes));
  if (plan->backend == &hip_backend) /* it compiles one kernel at a time */
    tuner->at_once = 1;
  const TunedKernel usual = {.tuning = plan->tuning, .timing = {tuner->baseline.rate, 1, 0}};
  report(tuner, &usual, false, false);
  return SK_OK;
}

static sk_status store(Tuner *tuner, const TunedKernel *winner, sk_error *error) {
  sk_tune_job *job = tuner->job;
  const sk_plan *usual = tuner->baseline.plan;
  const double speedup = winner ? winner->timing.speedup : 1;
  job->events = tuner->baseline.events;
  job->best_rate = winner ? winner->timing.rate : tuner->baseline.rate;
  job->default_rate = job->best_rate / speedup;
  tuner->file.has_tuning = winner != NULL;
  tuner->file.tuning = winner ? winner->tuning : usual->tuning;
  tuning_describe(&tuner->file.tuning, &request_of(tuner)->machine, job->settings,
                  sizeof job->settings);
  snprintf(job->file, sizeof job->file, "%s", tuner->file.path.text);
  char remark[512];
  snprintf(remark, sizeof remark,
           "sigmakin " SK_VERSION " tried %d kernels on %s, and gained %.0f%% over its default.",
           job->tried, *usual->info.device ? usual->info.device : "the CPU", 100 * (speedup - 1));
  return tuning_file_write(&tuner->file, remark, error);
}

static sk_status compete(Tuner *tuner, sk_error *error) {
  TRY(search(tuner, error));
  const TunedKernel *winner;
  TRY(choose_winner(tuner, &winner, error));
  return store(tuner, winner, error);
}

static sk_status tune(Tuner *tuner, const char *process, sk_error *error) {
  Options untuned = *tuner->options;
  untuned.tunings = "off";
  TRY(plan_create(process, &untuned, &tuner->baseline.plan, error));
  /* The other plans then need not compute any Auto width again. */
  tuner->settled = *tuner->options;
  tuner->settled.parameters = tuner->baseline.plan->parameters;
  tuner->options = &tuner->settled;
  TRY(kernel_connect(&tuner->baseline.plan->kernel, error));
  TRY(open_file(tuner, error));
  TRY(measure_default(tuner, error));
  TRY(cache_scratch_create(&tuner->scratch, error));
  const sk_status status = compete(tuner, error);
  for (int k = 0; k < LEADERS; k++)
    retire(&tuner->leaders[k]);
  work_folder_remove(&tuner->scratch);
  return status;
}

sk_status tune_run(const char *process, const Options *options, TrialHooks hooks, sk_tune_job *job,
                   sk_error *error) {
  if (!options->backend->compile)
    return FAIL(error, SK_ERROR_ARGUMENT, "the %s back end is an interpreter and has no tuning",
                options->backend->name);
  TRY(switches_refuse(&options->switches, "tuning", error));
  Tuner *tuner = calloc(1, sizeof *tuner);
  if (!tuner)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  job->tried = job->skipped = 0;
  job->complete = false;
  tuner->options = options;
  tuner->job = job;
  tuner->start = trial_clock();
  tuner->baseline.hooks = hooks;
  const sk_status status = tune(tuner, process, error);
  baseline_release(&tuner->baseline);
  plan_destroy(tuner->baseline.plan);
  free(tuner);
  return status;
}
