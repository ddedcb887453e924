/* Which event and task each thread of a warp has, and what that means for shared memory.
 *
 * Shared memory serves a warp's access in groups of threads. If every thread reads what its
 * neighbour does, or what its second neighbour does, the groups are twice as large. So the four
 * threads of a quad take four tasks of one event that have operands in common. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_SEATING_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_SEATING_H

#include "sigmakin/schedule/strategy.h"

enum { MOST_BANKS = 16, QUAD_BITS = 2 };

/* A thread's number counts through `adjacent` tasks, then the events, and then further tasks. */
typedef struct {
  int events, tasks; /* in a warp */
  int adjacent;
  int quad_bits; /* how many of the lowest bits of a task's number vary within a quad */
  int banks;     /* of shared memory, each a pair of reals wide; 1 for any other memory */
} Seating;

/* Tasks that are served together. Their pairs conflict if they lie a multiple of `period` apart. */
typedef struct {
  int tasks, period;
} Group;

Seating seating_create(const Request *request, const Strategy *strategy, int block_events);

/* Whether a warp's tasks share their reads with a neighbour. `places` has a task every `stride`. */
bool seating_share(Seating seating, const int *places, int stride, int tasks);

/* Reading single reals, not pairs, doubles a group as sharing does. */
Group seating_group(Seating seating, bool shared, bool single);

#endif
