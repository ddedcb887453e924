/* Prints what the design switches add to a GPU's kernel. */
#ifndef SIGMAKIN_SIGMAKIN_EMIT_PRINT_SWITCHES_H
#define SIGMAKIN_SIGMAKIN_EMIT_PRINT_SWITCHES_H

#include "sigmakin/schedule/schedule.h"
#include "support/text.h"

/* Replaces macros of target_gpu.inc. Prints nothing for a kernel that needs none replaced. */
void print_switches(Text *text, const Schedule *schedule, const long double *literals);

/* With split, in place of the one kernel. `first_rows` has each phase's, in the agendas. */
void print_phase_kernels(Text *text, const Schedule *schedule, const int *first_rows);

#endif
