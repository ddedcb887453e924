/* What check.exe -v prints: the parameters, and each event's momenta and matrix element. */
#ifndef SIGMAKIN_CLI_CHECK_EVENTS_H
#define SIGMAKIN_CLI_CHECK_EVENTS_H

#include "cli/check/run.h"

void print_parameters(const CheckRun *run);

/* The batch's momenta and values must be on the host. `seconds` is the iteration's time for the
 * matrix elements. */
void print_events(CheckRun *run, uint64_t iteration, double seconds);

#endif
