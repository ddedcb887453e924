/* The cost model: an estimate of the cycles that a staged schedule takes. It lets the planner
 * compare schedules without compiling or timing them, so it has only to rank them correctly. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_COST_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_COST_H

#include "sigmakin/schedule/schedule.h"

/* What the cost of a task depends on, apart from its code. */
typedef struct {
  const Request *request;
  const Strategy *strategy;
  WarpLayout warp_layout;
  int workspace_reals;
} CostContext;

/* Returns the cycles of a phase that consists of `tasks` tasks of this codelet. `shared_loads`
 * counts the reals that neighbouring GPU threads load from the same address, at half the cost. */
double cost_of_tasks(const CostContext *context, const Codelet *codelet, int shared_loads,
                     int tasks);

/* Returns the cycles that fetching the codelet's instructions adds to such a phase. */
double cost_of_code(const CostContext *context, const Codelet *codelet);

/* Returns the cycles of a whole staged schedule: for each event on a GPU, and for each vector of
 * events on a CPU. */
double cost_of_schedule(Arena *arena, const Schedule *schedule);

/* The same for a fused GPU kernel whose spare values are in shared memory. */
double cost_of_fused(const Schedule *schedule);

/* Returns how many 32-bit registers a GPU thread may use, if the strategy's blocks are all to fit
 * on one multiprocessor. */
int cost_thread_registers(const Request *request, const Strategy *strategy);

/* Divides the tasks of a phase among the warps of a GPU's block, so that the warps finish at about
 * the same time. Returns an array with the runs of each warp. */
Runs *cost_share_phase(Arena *arena, const Schedule *schedule, Runs phase);

/* The CPU's part of the above, in cycles of an AVX2 core. */
double cost_cpu_task(const Request *request, const Code *code);
double cost_cpu_schedule(const Schedule *schedule);

#endif
