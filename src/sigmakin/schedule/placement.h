/* Explicit spilling for a fused GPU kernel: decides which values stay in registers, and which go to
 * a workspace in shared or global memory.
 *
 * The code is divided at its notes into steps, such as one wavefunction, vertex or propagator. A
 * value that lives within one step is left to the GPU's compiler. Values that later steps read
 * compete for a budget of registers, the most often read first. A value gets a register if one is
 * free over its whole live range. Otherwise it is stored once, and loaded by each step that reads
 * it. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_PLACEMENT_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_PLACEMENT_H

#include "sigmakin/schedule/schedule.h"

enum { NO_BUDGET = 1 << 30 };

/* Keeps at most `budget` values in registers between steps. Inserts the loads and stores of the
 * others into the schedule's code, and sets its placements and the size of its workspace. These
 * loads and stores have no column: their offset numbers a slot that is private to the thread. */
void placement_apply(Arena *arena, Arena *scratch, Schedule *schedule, int budget);

#endif
