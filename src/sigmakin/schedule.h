/* A schedule: codelets, and the phases in which their tasks run.
 *
 * The tasks of a phase read only what earlier phases wrote, so they can run in any order or at
 * once. The fused schedule is the case of one task and no workspace. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_H

#include "sigmakin/codelet.h"

/* The sum of the tasks' results is multiplied by the normalisation, and by the event's alpha_s over
 * the parameter aS to the power `strong_order`. */
enum { NORMALISATION_ARGUMENT = 0, INVERSE_ALPHA_S_ARGUMENT = 1 };

/* Consecutive tasks of one codelet. */
typedef struct {
  int codelet, first_task, tasks;
} Run;

typedef ARRAY(Run) Runs;

/* On a GPU, the events of a block are interleaved pair of reals by pair of reals. So real k of the
 * object at `place` is at place + k / 2 * 2 * block_events + k % 2, from the event's first. */
typedef struct {
  const Instances *instances;
  Strategy strategy;
  ARRAY(Codelet) codelets;
  ARRAY(Runs) phases;
  Table arguments; /* of Factors */
  int workspace_reals;
  int block_events;
  int strong_order;
} Schedule;

/* `scratch` is cleared. */
Schedule *schedule_fused(Arena *arena, Arena *scratch, const Instances *instances,
                         const Strategy *strategy);
Schedule *schedule_staged(Arena *arena, Arena *scratch, const Instances *instances,
                          const Strategy *strategy);

/* A schedule without phases. */
Schedule *schedule_create(Arena *arena, const Instances *instances, const Strategy *strategy);

uint64_t schedule_operations(const Schedule *schedule);

/* The statements of all codelets, which is what a compiler's time follows. */
int schedule_statements(const Schedule *schedule);

/* How many values Strategy.state_order has. */
int fused_state_orders(const Plan *plan);

#endif
