/* What -j writes: one more object in the array in perf/data/DATE-perf-test-runRUN.json. */
#ifndef SIGMAKIN_CLI_CHECK_JSON_H
#define SIGMAKIN_CLI_CHECK_JSON_H

#include "cli/check/summary.h"

/* Makes the folder, and dies if the file could not be appended to, before a run is wasted. */
void results_prepare(const Options *options);

/* The file changes whole or not at all, also when several runs end at once. */
void results_append(Run *run, const Summary *summary);

#endif
