/* What -j writes: one more object in the array in perf/data/DATE-perf-test-runRUN.json. */
#ifndef SIGMAKIN_CLI_CHECK_JSON_H
#define SIGMAKIN_CLI_CHECK_JSON_H

#include "cli/check/summary.h"

/* Creates the folder and checks the file, so that a fault shows before the benchmark and not after.
 */
void results_prepare(const CheckOptions *options);

/* The file changes whole or not at all, also when several runs end at once. */
void results_append(CheckRun *run, const Summary *summary);

#endif
