/* A strategy: the few choices from which the planner builds a kernel for a request. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_STRATEGY_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_STRATEGY_H

#include "sigmakin/amplitude/request.h"

/* Searching for a strategy takes up to seconds, and building a program from one a fraction of a
 * second, so strategies are cached. The struct has no pointer and no padding, so that its bytes can
 * be stored and compared. The keys of a tuning file are named after these fields. */
typedef struct {
  int staged;      /* 1 for the staged schedule, 0 for the fused one */
  int root;        /* which rule picks the vertex that closes each tree; see amplitude/roots.h */
  int state_order; /* fused: the permutation of the legs that nests the sum over states */
  uint32_t chunk_legs;  /* staged: a bit for each leg whose state is fixed within a chunk */
  uint32_t recomputed;  /* staged: a bit for each family of currents that is not stored */
  int uniform_states;   /* staged: 1 to store some zeros, so that more tasks share a codelet */
  int spread_banks;     /* staged: 1 to order the workspace against bank conflicts */
  int global_workspace; /* GPU, staged: 1 for a workspace in global memory, not in shared */
  int block_events;     /* GPU, staged: a power of two up to a warp; 0 for as many as fit */
  int adjacent_events;  /* GPU, staged: 1 if neighbouring threads differ in event, not in task */
  int block_threads;    /* GPU */
  int processor_blocks; /* GPU: blocks that share a multiprocessor */
  uint32_t outer_legs;  /* a bit for each leg whose state is fixed within a pass; see passes.h */
  int merged_shapes;    /* staged: 1 to share codelets more widely; see recipe/term_order.h */
  /* With merged shapes: the most legs in the tile of an amplitude, and in that of another current.
   */
  int amplitude_tile, current_tile;
  int cut_order; /* fused: 0 to follow state_order, or 1 plus the number in recipe/cut_order.h */
  /* GPU, fused: the values that a thread keeps in registers, with the others in shared memory; 0
   * for all. */
  int register_values;
  int most_live; /* fused: values are recomputed where more are live; 0 for no limit */
} Strategy;

enum { TILE_MOVES = 4 };

/* Gives one of the tiles a leg more or less. Returns false if it has none to lose. */
static inline bool strategy_resize_tile(Strategy *strategy, int move) {
  int *legs = move / 2 ? &strategy->current_tile : &strategy->amplitude_tile;
  *legs += move % 2 ? -1 : 1;
  return *legs >= 0;
}

/* A prime step spreads a few attempts over all orders. */
static inline int scattered_state_order(int attempt, int orders) {
  return attempt * 7919 % orders;
}

#endif
