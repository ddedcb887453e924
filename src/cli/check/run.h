/* The benchmark on one device: set-up, then random numbers (1), RAMBO (2) and |M|^2 (3) for each
 * iteration. The labels in brackets are those of madgraph4gpu's report, where (3a) is (3) without
 * the copy of the values to the host. */
#ifndef SIGMAKIN_CLI_CHECK_RUN_H
#define SIGMAKIN_CLI_CHECK_RUN_H

#include "cli/check/options.h"
#include "cli/check/share.h"
#include "cli/check/subtrees.h"
#include "cli/check/timers.h"

typedef struct {
  double min, max;
} TimeRange;

typedef struct {
  const CheckOptions *options;
  sk_plan *plan;
  const sk_plan_info *info;
  sk_batch *batch;
  WorkerShare share;
  bool on_gpu;
  double sqrts;
  sk_place random_place, rambo_place;
  Timers timers;
  TimeRange seconds_3, seconds_3a; /* of one iteration */
  Subtrees subtrees;
  sk_error error;

  /* The rest describes all workers together, and is filled once they are done. */
  int workers;
  char *device_numbers; /* "0,1,0,1": each one's GPU, on its node */
  bool shares_gpu;
  double wall_seconds;       /* from the first iteration's start to the last one's end */
  uint64_t timed_iterations; /* the slowest worker's, whose times `timers` holds */
  sk_statistics values, weights;
} CheckRun;

void run_start(CheckRun *run, const CheckOptions *options);

/* The back end's name: the user's, or else a GPU's if one can run and cpu if not. It warns of a GPU
 * that is there and is passed over. */
const char *run_choose_backend(CheckRun *run);

/* Compiles and loads the kernel, touches the batch's memory, and sets up the generator for the
 * share's first batch. `device` is the library's option, or NULL. */
void run_open(CheckRun *run, const char *backend, const char *device, WorkerShare share);

/* Runs one batch of the worker's share, on any thread. `seconds` gets the time for the matrix
 * elements, and `run->error` the message of a failure. */
sk_status run_iteration(CheckRun *run, uint64_t iteration, double *seconds);

void run_close(CheckRun *run);

/* "CUDA", "HIP" or "CPP", as madgraph4gpu calls its builds. */
const char *run_platform(const CheckRun *run);

/* Fills a batch of the run's plan with an iteration's momenta, at `run->rambo_place`. A smaller
 * batch than the run's gets the first of them. */
sk_status run_generate(CheckRun *run, sk_batch *batch, uint64_t iteration, Timers *timers);

/* Whether RAMBO's kernel draws its own random numbers. Timer (2) then holds the time of both. */
bool run_draws_in_rambo(const CheckRun *run);

#endif
