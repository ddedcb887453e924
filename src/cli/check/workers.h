/* The benchmark on every GPU of every rank. Each such worker takes a range of the iterations. */
#ifndef SIGMAKIN_CLI_CHECK_WORKERS_H
#define SIGMAKIN_CLI_CHECK_WORKERS_H

#include "cli/check/run.h"

/* Leaves `first` open as this rank's first worker, with the statistics of all workers and the
 * iterations' timers of the slowest. The ranks are finished after it. */
void workers_run(Run *first, const Options *options);

#endif
