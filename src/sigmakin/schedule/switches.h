/* The design switches of a GPU's kernel. The planner knows only which schedule and which kind of
 * workspace they ask for. All else happens to its finished schedule, in adapt.h and the printer. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_SWITCHES_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_SWITCHES_H

#include "sigmakin/schedule/strategy.h"

bool switches_any(const Switches *switches);

/* As the options spell it. */
const char *memory_name(Memory memory);

/* Sets the request's schedule and pages as its switches need them, or refuses the combination. */
sk_status switches_resolve(Request *request, sk_error *error);

/* strategy_search for a resolved request depends only on this one. */
Request switches_for_search(const Request *request);

/* The switch that only `schedule` serves, as "split"; NULL if there is none. */
const char *switch_needing(const Switches *switches, ScheduleKind schedule);

#endif
