/* Prints what the design switches add to a GPU's kernel. */
#ifndef SIGMAKIN_SIGMAKIN_EMIT_PRINT_SWITCHES_H
#define SIGMAKIN_SIGMAKIN_EMIT_PRINT_SWITCHES_H

#include "sigmakin/schedule/schedule.h"
#include "support/text.h"

/* Prints the overrides of target_gpu.inc's macros, or nothing if the kernel needs none. */
void print_switches(Text *text, const Schedule *schedule, const long double *literals);

/* For the switch `split`: prints a kernel for each phase, in place of the single one. `first_rows`
 * says where each phase starts in the run lists. */
void print_phase_kernels(Text *text, const Schedule *schedule, const int *first_rows);

#endif
