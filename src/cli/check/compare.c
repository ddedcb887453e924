#include "cli/check/compare.h"

#include "cli/check/report.h"
#include "cli/common/program.h"
#include "cli/common/progress_log.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  MAX_EVENTS = 1 << 20, /* fills a GPU, and keeps the host's copies under 1 GB */
  PROBE_PAGES = 8,      /* pages for each CPU thread in a first run, which measures its speed */
  SLICE_EVENTS = 4096   /* events that pass through plain arrays at a time */
};

static const double cpu_budget_seconds = 2;

/* Short evaluations are repeated for this long, so that a rate is not one launch's noise. */
static const double timing_seconds = 0.1;

typedef struct {
  CheckRun *run;
  sk_plan *cpu_plan;
  sk_batch *gpu, *cpu;
  size_t events;
  double *slices[2];
  double gpu_rate, cpu_rate, largest_difference;
} Comparison;

static size_t smaller(size_t a, size_t b) {
  return a < b ? a : b;
}

/* The report is already out, so say which part failed and how to do without it. */
static void require_for_comparison(sk_status status, const sk_error *error) {
  if (status != SK_OK)
    die("cannot compare with the CPU (naming a --backend skips that): %s", error->message);
}

static void share_momenta(Comparison *comparison) {
  CheckRun *run = comparison->run;
  sk_error *error = &run->error;
  Timers unreported = {0};
  require_for_comparison(run_generate(run, comparison->gpu, 0, &unreported), error);
  const sk_place other_place = run->rambo_place == SK_DEVICE ? SK_HOST : SK_DEVICE;
  require_for_comparison(sk_batch_copy(comparison->gpu, SK_MOMENTA, other_place, error), error);
  double *momenta = comparison->slices[0];
  for (size_t first = 0; first < comparison->events; first += SLICE_EVENTS) {
    const size_t count = smaller(SLICE_EVENTS, comparison->events - first);
    require_for_comparison(sk_batch_read(comparison->gpu, SK_MOMENTA, first, count, momenta, error),
                           error);
    require_for_comparison(
        sk_batch_write(comparison->cpu, SK_MOMENTA, first, count, momenta, error), error);
  }
}

static double events_per_second(sk_batch *batch, size_t events, sk_error *error) {
  require_for_comparison(sk_batch_reserve(batch, SK_VALUES, SK_DEVICE, error), error);
  const double start = clock_seconds();
  double seconds = 0, evaluated = 0;
  while (seconds < timing_seconds) {
    require_for_comparison(sk_batch_evaluate(batch, error), error);
    evaluated += (double)events;
    seconds = clock_seconds() - start;
  }
  return evaluated / seconds;
}

static double relative_difference(double a, double b) {
  if (!isfinite(a) || !isfinite(b))
    return INFINITY;
  return a == b ? 0 : fabs(a - b) / fmax(fabs(a), fabs(b));
}

static double largest_difference(const Comparison *comparison) {
  sk_error *error = &comparison->run->error;
  require_for_comparison(sk_batch_copy(comparison->gpu, SK_VALUES, SK_HOST, error), error);
  double *gpu = comparison->slices[0], *cpu = comparison->slices[1], largest = 0;
  for (size_t first = 0; first < comparison->events; first += SLICE_EVENTS) {
    const size_t count = smaller(SLICE_EVENTS, comparison->events - first);
    require_for_comparison(sk_batch_read(comparison->gpu, SK_VALUES, first, count, gpu, error),
                           error);
    require_for_comparison(sk_batch_read(comparison->cpu, SK_VALUES, first, count, cpu, error),
                           error);
    for (size_t event = 0; event < count; event++)
      largest = fmax(largest, relative_difference(gpu[event], cpu[event]));
  }
  return largest;
}

static void measure(Comparison *comparison, size_t events) {
  CheckRun *run = comparison->run;
  sk_error *error = &run->error;
  comparison->events = events;
  require_for_comparison(sk_batch_create(run->plan, events, &comparison->gpu, error), error);
  require_for_comparison(sk_batch_create(comparison->cpu_plan, events, &comparison->cpu, error),
                         error);
  share_momenta(comparison);
  comparison->gpu_rate = events_per_second(comparison->gpu, events, error);
  comparison->cpu_rate = events_per_second(comparison->cpu, events, error);
  comparison->largest_difference = largest_difference(comparison);
  sk_batch_destroy(comparison->cpu);
  sk_batch_destroy(comparison->gpu);
}

/* No word here may match what scripts look for in the report. */
static void print_table(const Comparison *comparison) {
  const sk_plan_info *gpu = comparison->run->info, *cpu = sk_plan_describe(comparison->cpu_plan);
  printf("GPU against CPU: |M|^2 alone, on the first %zu events\n", comparison->events);
  printf("         events/s   speed-up\n");
  printf("  GPU   %.3e   %8.1f   %s\n", comparison->gpu_rate,
         comparison->gpu_rate / comparison->cpu_rate, gpu->device);
  printf("  CPU   %.3e   %8.1f   OpenMP x %d, %s SIMD x %d\n", comparison->cpu_rate, 1.0,
         cpu->host_threads, cpu->arch, cpu->page_events);
  printf("  largest relative difference: %.1e\n", comparison->largest_difference);
  print_rule('*');
}

/* Skips the warnings that were already printed for the GPU's plan, such as those about the card. */
static void print_new_warnings(const sk_plan *cpu, const sk_plan *gpu) {
  const char *warning;
  for (int index = 0; (warning = sk_plan_warning(cpu, index)); index++) {
    const char *printed = sk_plan_warning(gpu, index);
    if (!printed || strcmp(printed, warning) != 0)
      print_warning(warning);
  }
}

void print_comparison(CheckRun *run) {
  /* The run's batch may fill the device. */
  sk_batch_destroy(run->batch);
  run->batch = NULL;

  progress_log_stage("comparing with the CPU", 0);
  Comparison comparison = {.run = run};
  sk_error *error = &run->error;
  const Flags on_cpu = kernel_on_backend(&run->options->flags, "cpu");
  require_for_comparison(kernel_plan(&on_cpu, &comparison.cpu_plan, error), error);
  print_new_warnings(comparison.cpu_plan, run->plan);
  require_for_comparison(sk_plan_load(comparison.cpu_plan, error), error);
  const sk_plan_info *cpu = sk_plan_describe(comparison.cpu_plan);
  comparison.slices[0] = allocate(SLICE_EVENTS, (size_t)cpu->legs * 4 * sizeof(double));
  comparison.slices[1] = allocate(SLICE_EVENTS, sizeof(double));

  const size_t limit = smaller(run->share.batch_events, MAX_EVENTS);
  const size_t probe = (size_t)cpu->host_threads * (size_t)cpu->page_events * PROBE_PAGES;
  measure(&comparison, smaller(probe, limit));
  const size_t affordable = smaller((size_t)(comparison.cpu_rate * cpu_budget_seconds), limit);
  if (affordable > comparison.events)
    measure(&comparison, affordable);
  print_table(&comparison);

  free(comparison.slices[1]);
  free(comparison.slices[0]);
  sk_plan_destroy(comparison.cpu_plan);
}
