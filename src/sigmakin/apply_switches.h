/* Fits a finished schedule to the design switches, and chooses their defaults. */
#ifndef SIGMAKIN_SIGMAKIN_APPLY_SWITCHES_H
#define SIGMAKIN_SIGMAKIN_APPLY_SWITCHES_H

#include "sigmakin/compiler.h"
#include "sigmakin/schedule/schedule.h"

/* The strategy's schedule, changed as the switches say. `scratch` is cleared. */
Schedule *adapted_schedule(Arena *arena, Arena *scratch, const Instances *instances,
                           const Strategy *strategy);

/* Amends a GPU kernel's description, and refuses what does not fit. */
sk_status adapt_description(Arena *scratch, const Schedule *schedule, ProgramInfo *info,
                            sk_error *error);

#endif
