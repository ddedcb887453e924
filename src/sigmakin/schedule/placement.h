/* Which of a fused GPU kernel's values stay in registers, and which go to a workspace.
 *
 * A step is the code from one note to the next: a wavefunction, a vertex, a propagator. What a step
 * needs only for itself is left to the compiler. The values that it hands to later steps are
 * promoted to registers, the most often read first, wherever the budget allows for their whole
 * life. The others are stored, and each step that reads one loads it. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_PLACEMENT_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_PLACEMENT_H

#include "sigmakin/schedule/schedule.h"

enum { NO_BUDGET = 1 << 30 };

/* Sets the schedule's placements and workspace, and gives its code the loads and stores. These have
 * no column; their offset is a slot of the thread's own. */
void placement_apply(Arena *arena, Arena *scratch, Schedule *schedule, int budget);

#endif
