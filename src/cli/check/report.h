/* What -p prints. Scripts find its lines by label and its numbers by field, so both are
 * madgraph4gpu's. */
#ifndef SIGMAKIN_CLI_CHECK_REPORT_H
#define SIGMAKIN_CLI_CHECK_REPORT_H

#include "cli/check/summary.h"

void print_rule(char mark);

/* From the process down to the weights. */
void print_report(const Run *run, const Summary *summary);

void print_timers(const Timers *timers);

/* What madgraph4gpu fixes when it is built, and therefore has no label for. */
void print_settings(const Run *run, const Summary *summary);

#endif
