/* A schedule: codelets, and the phases in which their tasks run.
 *
 * The tasks of a phase read only what earlier phases wrote, so they can run in any order or at
 * once. The fused schedule is the case of one task and no workspace.
 *
 * A GPU's block takes one group of events after another. Its last phase also has the tasks of the
 * first, for the next group, since those mostly wait for momenta. Only they read momenta. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_SCHEDULE_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_SCHEDULE_H

#include "sigmakin/schedule/codelet.h"
#include "sigmakin/schedule/warp_layout.h"

/* The sum of the tasks' results is multiplied by the normalisation, and by the event's alpha_s over
 * the parameter aS to the power `strong_order`. */
enum { NORMALISATION_ARGUMENT = 0, INVERSE_ALPHA_S_ARGUMENT = 1 };

enum { MOST_FUSED_OPERATIONS = 50000 }; /* compilers take minutes on longer straight-line code */

/* Of a GPU's launch. The blocks are below every maker's limit on a grid. */
enum { MOST_BLOCKS = 1 << 21, MOST_GLOBAL_BYTES = 2000000000 };

/* Consecutive tasks of one codelet. */
typedef struct {
  int codelet, first_task, tasks;
} Run;

typedef ARRAY(Run) Runs;

typedef struct {
  const Instances *instances;
  Strategy strategy;
  ARRAY(Codelet) codelets;
  ARRAY(Runs) phases;
  Table arguments; /* of Factors */
  int workspace_reals;
  int pair_stride; /* an object has a pair of reals every so many pairs */
  WarpLayout warp_layout;
  int strong_order;
  Memory tables;   /* GPU, staged */
  int max_private; /* GPU, fused: see placement.h */
  ARRAY(sk_placement) placements;
} Schedule;

/* `scratch` is cleared. */
Schedule *schedule_fused(Arena *arena, Arena *scratch, const Instances *instances,
                         const Strategy *strategy);
Schedule *schedule_staged(Arena *arena, Arena *scratch, const Instances *instances,
                          const Strategy *strategy);

/* schedule_staged in two steps. The second expands the codelets and returns their statements; past
 * `most` it leaves the schedule unfinished, and returns an estimate. */
Schedule *schedule_outline(Arena *arena, Arena *scratch, const Instances *instances,
                           const Strategy *strategy);
long long schedule_finish(Arena *arena, Arena *scratch, Schedule *schedule, long long most);

/* A schedule without phases. */
Schedule *schedule_create(Arena *arena, const Instances *instances, const Strategy *strategy);

/* Where real `k` of the object at `place` is. */
static inline int schedule_place(const Schedule *schedule, int place, int k) {
  return place + k / 2 * 2 * schedule->pair_stride + k % 2;
}

/* One more than the largest place. In global memory, a block's events lie between an event's. */
int schedule_places(const Schedule *schedule);

uint64_t schedule_operations(const Schedule *schedule);

/* The statements of all codelets, which is what a compiler's time follows. */
int schedule_statements(const Schedule *schedule);

/* How many values Strategy.state_order has. */
int fused_state_orders(const Dag *dag);

#endif
