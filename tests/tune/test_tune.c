/* The tuner's search and checks, on the CPU and against a clock that the tests control. */
#include "fixture.h"
#include "tune/tune.h"

#include <omp.h>

#define PROCESS "e+ e- > mu+ mu- / z"

static sk_error error;
static Path cache, folder;

typedef struct {
  int calls, retimed, stop_after;
  char problem[sizeof error.message];
} Log;

static bool note(const sk_trial *trial, void *context) {
  Log *log = context;
  CHECK((trial->number == 0) == (log->calls++ == 0));
  CHECK((trial->rate > 0) == !trial->problem);
  log->retimed += trial->retimed;
  if (trial->problem)
    snprintf(log->problem, sizeof log->problem, "%s", trial->problem);
  return log->calls != log->stop_after;
}

static sk_tune_job tune(TrialHooks hooks, int candidates, Log *log) {
  Options options;
  CHECK_OK(options_parse(NULL, &options, &error));
  sk_tune_job job = {.seconds = 1e6, .candidates = candidates, .progress = note, .context = log};
  CHECK_OK(tune_run(PROCESS, &options, hooks, &job, &error));
  return job;
}

static void use_folder(const char *name) {
  folder = fixture_path(name);
  CHECK(setenv("SIGMAKIN_TUNINGS", folder.text, 1) == 0);
}

static bool later_plans_are_staged(const sk_tune_job *job) {
  sk_plan *plan = fixture_plan(PROCESS, NULL);
  CHECK(strcmp(sk_plan_describe(plan)->tuning, job->file) == 0);
  const bool staged = strcmp(sk_plan_describe(plan)->schedule, "staged") == 0;
  sk_plan_destroy(plan);
  return staged;
}

/* The default is fused, and this optimum is two moves from it. */
static double staged_and_chunked_is_fastest(const sk_plan *plan) {
  const Strategy *strategy = &plan->tuning.strategy;
  return !strategy->staged ? 1 : strategy->chunk_legs ? 0.25 : 0.5;
}

static void the_search_climbs_and_later_plans_use_the_winner(void) {
  use_folder("climb");
  Log log = {0};
  const TrialHooks hooks = {.batch_seconds = staged_and_chunked_is_fastest};
  sk_tune_job job = tune(hooks, 12, &log);
  CHECK(job.tried <= 12 && job.skipped == 0 && log.calls == 1 + job.tried + log.retimed);
  CHECK_CLOSE(job.best_rate, 4 * job.default_rate, 1e-12);
  CHECK(strstr(job.settings, "chunk_legs=") && later_plans_are_staged(&job));
  CHECK(fixture_count_files(folder.text, "*", NULL) == 1);
  CHECK(fixture_count_files(cache.text, "*-cpu", NULL) == 1);
  Path work;
  CHECK(path_format(&work, "%s/work", cache.text) && !fixture_count_files(work.text, "*", NULL));

  log = (Log){.stop_after = 1}; /* a search that is stopped at once keeps what was stored */
  job = tune(hooks, 0, &log);
  CHECK(job.tried == 1 && !job.complete);
  CHECK_CLOSE(job.best_rate, 4 * job.default_rate, 1e-12);
}

static void nudge_an_argument(sk_plan *candidate) {
  *(double *)candidate->kernel.rounded_arguments *= 1 + 1e-7;
}

static void a_fast_wrong_kernel_is_skipped(void) {
  use_folder("wrong");
  Log log = {0};
  const sk_tune_job job =
      tune((TrialHooks){nudge_an_argument, staged_and_chunked_is_fastest}, 1, &log);
  CHECK(job.skipped == 1 && strstr(log.problem, "wrong value"));
  CHECK(job.best_rate == job.default_rate && !later_plans_are_staged(&job));
}

static void a_kernel_that_does_not_compile_is_skipped(void) {
  use_folder("broken");
  const Path picky =
      fixture_file("picky", "#!/bin/sh\ncase \"$*\" in *scratch-*) echo no; exit 1;; "
                            "esac\nexec cc \"$@\"\n");
  CHECK(setenv("SIGMAKIN_CC", picky.text, 1) == 0);
  Log log = {0};
  const sk_tune_job job =
      tune((TrialHooks){.batch_seconds = staged_and_chunked_is_fastest}, 0, &log);
  CHECK(job.complete && job.tried > 1 && job.skipped == job.tried);
  CHECK(strstr(log.problem, "failed with status 1") && !later_plans_are_staged(&job));
  CHECK(unsetenv("SIGMAKIN_CC") == 0);
}

static double staged_is_lucky_at_first(const sk_plan *plan) {
  static int turns;
  return !plan->tuning.strategy.staged ? 1 : ++turns <= 3 ? 0.5 : 0.99;
}

static double staged_is_erratic(const sk_plan *plan) {
  static int turns;
  return !plan->tuning.strategy.staged ? 1 : ++turns % 3 ? 0.9 : 1.1;
}

static void noise_does_not_make_a_winner(void) {
  use_folder("noise");
  const TrialHooks clocks[] = {{NULL, staged_is_lucky_at_first}, {NULL, staged_is_erratic}};
  for (size_t k = 0; k < LENGTH(clocks); k++) {
    Log log = {0};
    const sk_tune_job job = tune(clocks[k], 1, &log);
    CHECK(log.retimed == 1 && job.best_rate == job.default_rate && !later_plans_are_staged(&job));
  }
}

static void bad_jobs_are_refused(void) {
  sk_tune_job job = {0};
  CHECK_FAILS(sk_tune(PROCESS, NULL, &job, &error), SK_ERROR_ARGUMENT, "sizeof(sk_tune_job)");
  job = (sk_tune_job){.size = sizeof job, .seconds = NAN};
  CHECK_FAILS(sk_tune(PROCESS, NULL, &job, &error), SK_ERROR_ARGUMENT, "seconds");
  CHECK_FAILS(sk_tune(PROCESS, NULL, NULL, &error), SK_ERROR_ARGUMENT, "job is NULL");
}

static void a_threshold_above_the_usual_energy(void) {
  sk_tune_job job = {.size = sizeof job, .candidates = 1};
  CHECK_OK(sk_tune("u u~ > t t~", OPTIONS("MT=2000"), &job, &error));
  CHECK(job.tried == 1 && job.skipped == 0 && job.best_rate >= job.default_rate);
}

int main(void) {
  omp_set_num_threads(2); /* which sets the size of a round */
  cache = fixture_cache("cache");
  RUN(the_search_climbs_and_later_plans_use_the_winner);
  RUN(a_fast_wrong_kernel_is_skipped);
  RUN(a_kernel_that_does_not_compile_is_skipped);
  RUN(noise_does_not_make_a_winner);
  RUN(bad_jobs_are_refused);
  RUN(a_threshold_above_the_usual_energy);
  return 0;
}
