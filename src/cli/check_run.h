/* One run of the benchmark: set-up, then random numbers, RAMBO and |M|^2 for each iteration. */
#ifndef SIGMAKIN_CLI_CHECK_RUN_H
#define SIGMAKIN_CLI_CHECK_RUN_H

#include "check_options.h"
#include "check_timers.h"

typedef struct {
  double min, max;
} Range;

typedef struct {
  const Options *options;
  sk_plan *plan;
  const sk_plan_info *info;
  sk_batch *batch;
  size_t batch_events;
  bool on_gpu;
  double sqrts;
  sk_place random_place, rambo_place;
  Timers timers;
  Range seconds_3, seconds_3a; /* of one iteration */
  sk_statistics values, weights;
  sk_error error;
} Run;

/* Chooses the back end, compiles and loads the kernel, and touches the batch's memory. */
void run_open(Run *run, const Options *options);
void run_iterations(Run *run);
void run_close(Run *run);

/* "CUDA", "HIP" or "CPP", as madgraph4gpu calls its builds. */
const char *run_platform(const Run *run);

/* Fills a batch of the run's plan with an iteration's momenta, at `run->rambo_place`. A smaller
 * batch than the run's gets the first of them. */
void run_generate(Run *run, sk_batch *batch, uint64_t iteration, Timers *timers);

#endif
