/* Which of a run's events each worker computes. */
#ifndef SIGMAKIN_CLI_CHECK_SHARE_H
#define SIGMAKIN_CLI_CHECK_SHARE_H

#include "cli/check/options.h"

/* A range of event numbers, in equal batches. The batches are numbered through the whole run. */
typedef struct {
  uint64_t first, end; /* batches; equal for a worker that has nothing to do */
  uint64_t first_event;
  size_t batch_events;
} Share;

/* A batch is an iteration, unless there are too few of those for all workers to have one. */
Share share_of_worker(const Options *options, int worker, int workers);

/* Warns if some have no share. */
void warn_of_idle_workers(const Options *options, int workers);

#endif
