/* Allocates the workspace of the staged schedule. Each stored current gets a place, and its room is
 * reused once no later phase reads it. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_WORKSPACE_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_WORKSPACE_H

#include "sigmakin/schedule/schedule.h"

/* The unit of allocation: some reals that are live from one phase to another, inclusive. */
typedef struct {
  int reals;
  int first_phase, last_phase;
  /* Whether the same task writes the previous object. If the two are placed side by side, one table
   * entry addresses both. */
  bool follows;
  /* Set by workspace_settle. Objects of one class have the same size and lifetime, and so may swap
   * places. */
  int place, class;
} WorkspaceObject;

/* Where one instance of a current is stored: at an offset, in reals, within an object. */
typedef struct {
  int object, offset;
} InstanceSlot;

typedef struct {
  ARRAY(WorkspaceObject) objects;
  ARRAY(InstanceSlot) slots;
} Workspace;

/* Returns the reals that an instance with this pattern of non-zeros occupies. A GPU loads reals in
 * aligned pairs, so there the number is rounded up to even. */
int workspace_object_reals(const Request *request, Pattern pattern);

bool workspace_is_shared(const Request *request, const Strategy *strategy);

/* Places all objects, and sets the schedule's workspace size and warp layout. On entry a place
 * column holds 2 * slot, plus 1 to start at the slot's second real. On return it holds the
 * place. */
void workspace_settle(Arena *scratch, Workspace *workspace, Schedule *schedule);

/* Returns the events in a block. If the strategy leaves that open, it is the largest power of two
 * whose workspaces of `reals` fit in shared memory, or 1 if none does. */
int workspace_block_events(const Request *request, const Strategy *strategy, int reals);

/* Returns the bytes of shared memory that a GPU's block needs: its events' workspaces, and a
 * partial sum for each thread. */
int workspace_shared_bytes(const Request *request, const Strategy *strategy, int reals, int events);

/* Returns the bytes of shared memory that a block may use, if the strategy's blocks are all to fit
 * on one multiprocessor. */
int workspace_block_bytes(const Request *request, const Strategy *strategy);

/* Whether values lie side by side in rows of 128 bytes, a pair of reals from each. That is so in
 * shared memory, and in global memory if a block has one event. The states of a current, which a
 * warp reads at once, then share a few cache lines. */
bool workspace_has_rows(const Request *request, const Strategy *strategy);

#endif
