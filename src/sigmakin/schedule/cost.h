/* A model of the time that a schedule takes, in cycles. It only has to rank candidates. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_COST_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_COST_H

#include "sigmakin/schedule/schedule.h"

/* Where tasks run. */
typedef struct {
  const Request *request;
  const Strategy *strategy;
  Seating seating;
  int workspace_reals;
} Venue;

/* A phase that holds nothing but `tasks` tasks like the codelet's first. `shared_loads` are the
 * reals that neighbouring threads read together. */
double cost_of_tasks(const Venue *venue, const Codelet *codelet, int shared_loads, int tasks);

/* What a further codelet adds to such a phase by its size. */
double cost_of_code(const Venue *venue, const Codelet *codelet);

/* An event of a staged schedule. */
double cost_of_schedule(Arena *arena, const Schedule *schedule);

/* GPU: the 32-bit registers that each of a strategy's threads may use. */
int cost_thread_registers(const Request *request, const Strategy *strategy);

/* GPU: shares a phase out, a warp's worth of tasks at a time, so that the warps finish together.
 * Returns the runs of each warp. */
Runs *cost_share_phase(Arena *arena, const Schedule *schedule, Runs phase);

#endif
