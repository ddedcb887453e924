/* The benchmark on one device: set-up, then random numbers, RAMBO and |M|^2 for each iteration. */
#ifndef SIGMAKIN_CLI_CHECK_RUN_H
#define SIGMAKIN_CLI_CHECK_RUN_H

#include "cli/check/options.h"
#include "cli/check/parts.h"
#include "cli/check/share.h"
#include "cli/check/timers.h"

typedef struct {
  double min, max;
} Range;

typedef struct {
  const Options *options;
  sk_plan *plan;
  const sk_plan_info *info;
  sk_batch *batch;
  Share share;
  bool on_gpu;
  double sqrts;
  sk_place random_place, rambo_place;
  Timers timers;
  Range seconds_3, seconds_3a; /* of one iteration */
  Parts parts;
  sk_error error;

  /* Of all workers, once they are done. */
  int workers;
  char *device_numbers; /* "0,1,0,1": each one's GPU, on its node */
  bool shares_gpu;
  double wall_seconds;       /* from the first iteration's start to the last one's end */
  uint64_t timed_iterations; /* those of the slowest, which the timers hold */
  sk_statistics values, weights;
} Run;

void run_start(Run *run, const Options *options);

/* The back end's name: the user's, or else a GPU's if one can run and cpu if not. It warns of a GPU
 * that is there and is passed over. */
const char *run_choose_backend(Run *run);

/* Compiles and loads the kernel, touches the batch's memory, and sets up the generator for the
 * share's first batch. `device` is the library's option, or NULL. */
void run_open(Run *run, const char *backend, const char *device, Share share);

/* One of the share's batches, on any thread. `seconds` gets its (3), and `run->error` a failure. */
sk_status run_iteration(Run *run, uint64_t iteration, double *seconds);

void run_close(Run *run);

/* "CUDA", "HIP" or "CPP", as madgraph4gpu calls its builds. */
const char *run_platform(const Run *run);

/* Fills a batch of the run's plan with an iteration's momenta, at `run->rambo_place`. A smaller
 * batch than the run's gets the first of them. */
sk_status run_generate(Run *run, sk_batch *batch, uint64_t iteration, Timers *timers);

#endif
