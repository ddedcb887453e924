/* The printers for each target, which print all that follows the common heading of print.c. */
#ifndef SIGMAKIN_SIGMAKIN_EMIT_PRINT_TARGET_H
#define SIGMAKIN_SIGMAKIN_EMIT_PRINT_TARGET_H

#include "sigmakin/schedule/schedule.h"
#include "support/text.h"

void print_cpu(Text *text, const Schedule *schedule);
void print_cpu_assembly(Text *text, Arena *scratch, const Schedule *schedule, bool searches);
void print_gpu(Text *text, const Schedule *schedule, const long double *literals);

/* The parts of print_cpu, which print_cpu_assembly uses too. `looping[k]` says that codelet k loops
 * over its tasks itself, as those in assembly do, and is not to be called once for each. */
void print_cpu_prelude(Text *text, const Schedule *schedule);
void print_cpu_codelet(Text *text, const Schedule *schedule, int number);
void print_cpu_phases(Text *text, const Schedule *schedule, const bool *looping);

#endif
