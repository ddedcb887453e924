/* The layout of a warp: which event and which task each of its threads works on, and what that
 * means for accesses to shared memory.
 *
 * Shared memory serves a warp's access in groups of threads, one group at a time. The groups are
 * twice as large, and the access costs half, if every thread reads the same address as its
 * neighbour, or as its second neighbour. So each quad (four consecutive threads) is given four
 * tasks of one event that have operands in common. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_WARP_LAYOUT_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_WARP_LAYOUT_H

#include "sigmakin/schedule/strategy.h"

enum { MOST_BANKS = 16, QUAD_BITS = 2 };

/* Threads are numbered through `adjacent` tasks first, then through the events, and then through
 * further tasks. With 2 events and adjacent = 4, threads 0-3 have tasks 0-3 of event 0, threads 4-7
 * have the same tasks of event 1, and thread 8 has task 4 of event 0. */
typedef struct {
  int events, tasks; /* how many of each a warp works on at once */
  int adjacent;
  int quad_bits; /* how many of the lowest bits of a task's number vary within a quad */
  int banks;     /* of shared memory, each a pair of reals wide; 1 for any other memory */
} WarpLayout;

/* The consecutive tasks whose accesses shared memory serves at once. Two of them have a bank
 * conflict if their addresses, counted in pairs of reals, differ by a multiple of `period`. */
typedef struct {
  int tasks, period;
} AccessGroup;

WarpLayout warp_layout_create(const Request *request, const Strategy *strategy, int block_events);

/* Whether each of a warp's tasks reads the same place as its neighbour in the quad, or each the
 * same as its second neighbour. Task k reads places[k * stride]. */
bool warp_shares_loads(WarpLayout warp_layout, const int *places, int stride, int tasks);

/* Returns the group for one access. It doubles if neighbours read the same place (`shared`), and
 * doubles again if each thread reads a `single` real instead of a pair. */
AccessGroup warp_access_group(WarpLayout warp_layout, bool shared, bool single);

#endif
