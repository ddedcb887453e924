/* Design switches: options, such as wavefunctions=global or split=on, with which a user overrides
 * the planner's design of a GPU kernel in order to measure an alternative.
 *
 * The search for a strategy sees only which schedule and which kind of workspace they require.
 * Everything else is applied to the finished schedule, by sigmakin/apply_switches.c and the
 * printer. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_SWITCHES_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_SWITCHES_H

#include "sigmakin/schedule/strategy.h"

bool switches_any(const Switches *switches);

/* Returns the memory's name as an option spells it, such as "shared". */
const char *memory_name(Memory memory);

/* Sets the request's schedule and page size to those that its switches require. Fails if the
 * switches contradict each other or the requested schedule. */
sk_status switches_resolve(Request *request, sk_error *error);

/* Returns a resolved request without the switches that do not affect strategy_search, so that
 * requests that differ only in those can share a cached strategy. */
Request switches_for_search(const Request *request);

/* Returns the name of a switch that is set and works only with `schedule`, such as "split" for the
 * staged one. Returns NULL if there is none. */
const char *switch_needing(const Switches *switches, ScheduleKind schedule);

#endif
