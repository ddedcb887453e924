/* Each step from a process string to its values, timed by Google Benchmark. */
#include "shim.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <sigmakin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define CACHE_VARIABLE "XDG_CACHE_HOME"

enum { SEED = 20200805, SQRTS = 1500, OPEN_FOLDERS = 8 };

typedef struct {
  const char *name, *text;
  size_t cpu_events, gpu_events;
} Process;

static const Process processes[] = {
    {"epem_mupmum", "e+ e- > mu+ mu-", 1 << 16, 1 << 22},
    {"gg_ttx", "g g > t t~", 1 << 16, 1 << 22},
    {"gg_ttxg", "g g > t t~ g", 1 << 14, 1 << 21},
    {"gg_ttxgg", "g g > t t~ g g", 1 << 12, 1 << 18},
    {"gg_ttxggg", "g g > t t~ g g g", 1 << 9, 1 << 15},
};

typedef struct {
  const Process *process;
  const char *backend;
  size_t events;
} Case;

static bool succeeded(BenchState *state, sk_status status, const sk_error *error) {
  if (status != SK_OK)
    bench_fail(state, error->message);
  return status == SK_OK;
}

/* NULL after a failure. */
static sk_plan *make_plan(BenchState *state, const Case *bench) {
  char backend[32];
  snprintf(backend, sizeof backend, "backend=%s", bench->backend);
  const char *const options[] = {backend, NULL};
  sk_plan *plan;
  sk_error error;
  succeeded(state, sk_plan_create(bench->process->text, options, &plan, &error), &error);
  return plan;
}

/* ---- Planning and compiling. A cold step gets an empty cache, so the user's keeps its entries. */

typedef struct {
  char folder[PATH_MAX];
  char *usual;
} EmptyCache;

static void require_system(bool ok, const char *action, const char *folder) {
  if (ok)
    return;
  fprintf(stderr, "sigmakin-bench: cannot %s the cache %s: %s\n", action, folder, strerror(errno));
  exit(EXIT_FAILURE);
}

static void empty_cache_enter(EmptyCache *cache) {
  const char *temporary = getenv("TMPDIR"), *usual = getenv(CACHE_VARIABLE);
  snprintf(cache->folder, sizeof cache->folder, "%s/sigmakin-bench-XXXXXX",
           temporary && *temporary ? temporary : "/tmp");
  cache->usual = strdup(usual ? usual : ""); /* to the library, empty is the same as unset */
  require_system(cache->usual && mkdtemp(cache->folder) &&
                     setenv(CACHE_VARIABLE, cache->folder, 1) == 0,
                 "make", cache->folder);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  return remove(path);
}

static void empty_cache_leave(EmptyCache *cache) {
  require_system(nftw(cache->folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0 &&
                     setenv(CACHE_VARIABLE, cache->usual, 1) == 0,
                 "remove", cache->folder);
  free(cache->usual);
}

static void time_plan_cold(BenchState *state, const void *bench) {
  while (bench_next(state)) {
    EmptyCache cache;
    bench_pause(state);
    empty_cache_enter(&cache);
    bench_resume(state);
    sk_plan_destroy(make_plan(state, bench));
    bench_pause(state);
    empty_cache_leave(&cache);
    bench_resume(state);
  }
}

static void time_plan_cached(BenchState *state, const void *bench) {
  sk_plan_destroy(make_plan(state, bench));
  while (bench_next(state))
    sk_plan_destroy(make_plan(state, bench));
}

static void time_compile(BenchState *state, const void *bench) {
  while (bench_next(state)) {
    EmptyCache cache;
    sk_error error;
    bench_pause(state);
    sk_plan *plan = make_plan(state, bench);
    empty_cache_enter(&cache);
    bench_resume(state);
    if (plan)
      succeeded(state, sk_plan_compile(plan, &error), &error);
    bench_pause(state);
    empty_cache_leave(&cache);
    sk_plan_destroy(plan);
    bench_resume(state);
  }
}

/* ---- The steps of a batch */

typedef sk_status Step(sk_batch *batch, sk_error *error);

static sk_status draw_random(sk_batch *batch, sk_error *error) {
  return sk_batch_random(batch, SK_DEVICE, SEED, 0, error);
}

static sk_status run_rambo(sk_batch *batch, sk_error *error) {
  return sk_batch_rambo(batch, SK_DEVICE, SQRTS, error);
}

static void time_step(BenchState *state, const Case *bench, Step *timed) {
  sk_plan *plan = make_plan(state, bench);
  sk_batch *batch = NULL;
  sk_error error;
  /* The whole chain runs once first, so that every buffer holds real events and is touched. */
  if (plan && succeeded(state, sk_batch_create(plan, bench->events, &batch, &error), &error) &&
      succeeded(state, draw_random(batch, &error), &error) &&
      succeeded(state, run_rambo(batch, &error), &error) &&
      succeeded(state, sk_batch_evaluate(batch, &error), &error)) {
    while (bench_next(state))
      succeeded(state, timed(batch, &error), &error);
    const sk_plan_info *info = sk_plan_describe(plan);
    bench_set_items(state, (int64_t)bench->events);
    bench_set_counter(state, "events", (double)bench->events);
    if (strcmp(bench->backend, "cpu") == 0)
      bench_set_counter(state, "host_threads", info->host_threads);
    if (timed == sk_batch_evaluate)
      bench_set_counter(state, "operations", (double)info->operations);
  }
  sk_batch_destroy(batch);
  sk_plan_destroy(plan);
}

static void time_random(BenchState *state, const void *bench) {
  time_step(state, bench, draw_random);
}

static void time_rambo(BenchState *state, const void *bench) {
  time_step(state, bench, run_rambo);
}

static void time_kernel(BenchState *state, const void *bench) {
  time_step(state, bench, sk_batch_evaluate);
}

/* ---- From the caller's momenta to its values, both in ordinary host memory */

static void time_evaluate(BenchState *state, const void *argument) {
  const Case *bench = argument;
  sk_plan *plan = make_plan(state, bench);
  if (!plan)
    return;
  const size_t events = bench->events, width = 4 * (size_t)sk_plan_describe(plan)->legs;
  double *momenta = calloc(events, width * sizeof(double)),
         *values = calloc(events, sizeof(double));
  sk_error error;
  if (!momenta || !values) {
    bench_fail(state, "out of memory");
  } else if (succeeded(state, sk_rambo(plan, SQRTS, SEED, 0, events, momenta, NULL, &error),
                       &error) &&
             succeeded(state, sk_evaluate(plan, events, momenta, values, &error), &error)) {
    while (bench_next(state))
      succeeded(state, sk_evaluate(plan, events, momenta, values, &error), &error);
    bench_set_items(state, (int64_t)events);
    bench_set_counter(state, "events", (double)events);
  }
  free(momenta);
  free(values);
  sk_plan_destroy(plan);
}

/* ---- The list */

static void add_backend(const char *backend, Case cases[static COUNT(processes)]) {
  static const struct {
    const char *name;
    BenchFunction *function;
  } steps[] = {{"plan_cold", time_plan_cold}, {"plan_cached", time_plan_cached},
               {"compile", time_compile},     {"random", time_random},
               {"rambo", time_rambo},         {"kernel", time_kernel},
               {"evaluate", time_evaluate}};
  const bool on_cpu = strcmp(backend, "cpu") == 0;
  for (size_t p = 0; p < COUNT(processes); p++)
    cases[p] =
        (Case){&processes[p], backend, on_cpu ? processes[p].cpu_events : processes[p].gpu_events};
  for (size_t s = 0; s < COUNT(steps); s++)
    for (size_t p = 0; p < COUNT(processes); p++) {
      char name[64];
      snprintf(name, sizeof name, "%s/%s/%s", steps[s].name, backend, processes[p].name);
      bench_add(name, steps[s].function, &cases[p]);
    }
}

int main(int argc, char **argv) {
  if (!bench_start(argc, argv))
    return EXIT_FAILURE;
  static const char *const gpus[] = {"cuda", "hip"};
  static Case cpu_cases[COUNT(processes)], gpu_cases[COUNT(gpus)][COUNT(processes)];
  bench_describe("sigmakin_version", SK_VERSION);
  add_backend("cpu", cpu_cases);
  for (size_t g = 0; g < COUNT(gpus); g++) {
    sk_error error;
    const bool available = sk_gpu_backend_available(gpus[g], &error) == SK_OK;
    bench_describe(gpus[g], available ? "available" : error.message);
    if (available)
      add_backend(gpus[g], gpu_cases[g]);
  }
  return bench_run() ? EXIT_SUCCESS : EXIT_FAILURE;
}
