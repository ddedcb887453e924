/* What -v prints. */
#ifndef SIGMAKIN_CLI_CHECK_EVENTS_H
#define SIGMAKIN_CLI_CHECK_EVENTS_H

#include "cli/check/run.h"

void print_parameters(const Run *run);

/* The batch's momenta and values, which must be on the host. `seconds` is the iteration's (3). */
void print_events(Run *run, uint64_t iteration, double seconds);

#endif
