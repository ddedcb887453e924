/* What check.exe -p prints. Scripts find its lines by label and its numbers by field, so both are
 * those of madgraph4gpu. */
#ifndef SIGMAKIN_CLI_CHECK_REPORT_H
#define SIGMAKIN_CLI_CHECK_REPORT_H

#include "cli/check/summary.h"

void print_rule(char mark);

/* Prints the lines from the process's name to the statistics of the weights. */
void print_report(const CheckRun *run, const Summary *summary);

void print_timers(const Timers *timers);

/* Prints the settings for which madgraph4gpu's report has no label, since it fixes them at build
 * time. */
void print_settings(const CheckRun *run, const Summary *summary);

#endif
