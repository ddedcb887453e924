/* The table of GPU against CPU that follows a GPU's report. */
#ifndef SIGMAKIN_CLI_CHECK_COMPARE_H
#define SIGMAKIN_CLI_CHECK_COMPARE_H

#include "cli/check/run.h"

/* Evaluates the run's first events again on the GPU and on the CPU, from the same momenta. Frees
 * the run's batch. */
void print_comparison(CheckRun *run);

#endif
