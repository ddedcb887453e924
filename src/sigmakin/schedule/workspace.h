/* Gives the stored currents their places, and reuses room that no later phase reads. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_WORKSPACE_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_WORKSPACE_H

#include "sigmakin/schedule/schedule.h"

/* Reals that are placed as one. */
typedef struct {
  int reals;
  int first_phase, last_phase;
  bool follows; /* one task writes the previous object too, so side by side they share an entry */
  /* Set by workspace_settle. Objects of one class may trade places. */
  int place, class;
} Object;

/* Where one instance is stored. */
typedef struct {
  int object, offset;
} Slot;

typedef struct {
  ARRAY(Object) objects;
  ARRAY(Slot) slots;
} Workspace;

/* The room of an instance. A GPU reads pairs of reals, so there objects start at even places. */
int workspace_object_reals(const Request *request, Pattern pattern);

bool workspace_is_shared(const Request *request, const Strategy *strategy);

/* Sets the schedule's workspace and seating, and turns its place columns from twice a slot's
 * number, plus 1 for the slot's second real, into places. */
void workspace_settle(Arena *scratch, Workspace *workspace, Schedule *schedule);

/* The strategy's events a block or, if it leaves them open, the most that fit: at least 1, even if
 * that does not. */
int workspace_block_events(const Request *request, const Strategy *strategy, int reals);

/* GPU: the shared memory of a block, with its threads' sums. */
int workspace_shared_bytes(const Request *request, const Strategy *strategy, int reals, int events);

/* GPU: the bytes of shared memory that each of a strategy's blocks may use. */
int workspace_block_bytes(const Request *request, const Strategy *strategy);

#endif
