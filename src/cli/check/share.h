/* Which of a run's events each worker computes. */
#ifndef SIGMAKIN_CLI_CHECK_SHARE_H
#define SIGMAKIN_CLI_CHECK_SHARE_H

#include "cli/check/options.h"

/* One worker's range of events, in batches of equal size. Batches are numbered across all workers.
 */
typedef struct {
  uint64_t first, end; /* batches; equal for a worker that has nothing to do */
  uint64_t first_event;
  size_t batch_events;
} WorkerShare;

/* A batch is an iteration, unless there are too few of those for all workers to have one. */
WorkerShare share_of_worker(const CheckOptions *options, int worker, int workers);

/* Warns if some workers get no events. */
void warn_of_idle_workers(const CheckOptions *options, int workers);

#endif
