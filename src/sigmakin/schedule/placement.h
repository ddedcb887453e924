/* Explicit spilling for a fused GPU kernel: decides which values stay in registers, and which go to
 * a workspace in shared or global memory.
 *
 * The code is divided at its notes into steps, such as one wavefunction, vertex or propagator. A
 * value that lives within one step is left to the GPU's compiler. Values that later steps read
 * compete for a budget of registers, and those that are needed soonest win (Belady's rule). The
 * others are stored once, and loaded again by a step that reads them. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_PLACEMENT_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_PLACEMENT_H

#include "sigmakin/schedule/schedule.h"

enum { NO_BUDGET = 1 << 30 };

/* Keeps at most `budget` values in registers between steps. Inserts the loads and stores of the
 * others into the schedule's code, and sets its placements and the size of its workspace. These
 * loads and stores have no column: their offset numbers a slot that is private to the thread. It
 * takes more than placement_slots only if too many values are live. */
void placement_apply(Arena *arena, Arena *scratch, Schedule *schedule, int budget);

/* Returns the slots that a thread can have in shared memory. */
int placement_slots(const Request *request, const Strategy *strategy);

/* Returns the budget that leaves the GPU's compiler enough registers for the work within a step. */
int placement_register_values(const Request *request);

#endif
