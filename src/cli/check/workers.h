/* Runs the benchmark on all workers, each of which takes a range of the iterations. A worker is one
 * GPU of one rank, or a whole rank on the CPU. */
#ifndef SIGMAKIN_CLI_CHECK_WORKERS_H
#define SIGMAKIN_CLI_CHECK_WORKERS_H

#include "cli/check/run.h"

/* Leaves `first` open as this rank's first worker, with the statistics of all workers and the
 * iterations' timers of the slowest. The ranks are finished after it. */
void workers_run(CheckRun *first, const CheckOptions *options);

#endif
