/* Gives the stored currents their places, and reuses room that no later phase reads. */
#ifndef SIGMAKIN_SIGMAKIN_WORKSPACE_H
#define SIGMAKIN_SIGMAKIN_WORKSPACE_H

#include "sigmakin/schedule.h"

/* Records of one size that are written in one phase. */
typedef struct {
  int records, record_reals;
  int first_phase, last_phase;
  bool in_order; /* its records must stay in order */
  /* Set by workspace_settle. */
  int start, stride; /* in reals of one event */
  int *position;     /* of each record */
} Region;

/* Where one instance is stored. */
typedef struct {
  int region, record, offset;
} Slot;

typedef struct {
  ARRAY(Region) regions;
  ARRAY(Slot) slots;
} Workspace;

/* The room of an instance. A GPU reads pairs of reals, so there objects start at even places. */
int workspace_object_reals(const Request *request, Pattern pattern);

/* The room of a record that is an odd number of pairs long, so that the next starts in other banks.
 */
int workspace_staggered(int reals);

/* Sets the schedule's workspace and block size, and turns its place columns from twice a slot's
 * number, plus 1 for the slot's second real, into places. */
void workspace_settle(Arena *scratch, Workspace *workspace, Schedule *schedule);

/* GPU: the most events, a power of two, whose workspaces fit in a block's share of memory. At
 * least 1, even if that does not fit. */
int workspace_block_events(const Request *request, const Strategy *strategy, int reals);

/* GPU: the bytes of shared memory that each of a strategy's blocks may use. */
int workspace_block_bytes(const Request *request, const Strategy *strategy);

#endif
