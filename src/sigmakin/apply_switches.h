/* Applies a request's design switches (see schedule/switches.h) to a finished schedule, and chooses
 * the defaults of those that are not set. */
#ifndef SIGMAKIN_SIGMAKIN_APPLY_SWITCHES_H
#define SIGMAKIN_SIGMAKIN_APPLY_SWITCHES_H

#include "sigmakin/compiler.h"
#include "sigmakin/schedule/schedule.h"

/* Builds the strategy's schedule and, for a GPU, changes it as the switches say. `scratch` is
 * cleared. */
Schedule *schedule_with_switches(Arena *arena, Arena *scratch, const Instances *instances,
                                 const Strategy *strategy);

/* Completes the description of a GPU kernel with what follows from the switches. Fails, naming the
 * switch, if the kernel does not fit in the memory that was asked for. */
sk_status describe_with_switches(Arena *scratch, const Schedule *schedule, ProgramInfo *info,
                                 sk_error *error);

#endif
