/* The choices that the planner makes for a request. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_STRATEGY_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_STRATEGY_H

#include "sigmakin/amplitude/request.h"

/* The planner's decisions for a request. Searching for them takes up to seconds and building a
 * program from them a fraction of one, so they are worth caching. No pointer and no padding. */
typedef struct {
  int staged;           /* 0 or 1 */
  int root;             /* which weights of the legs decide where trees are closed */
  int state_order;      /* fused: which order of the legs nests the sum over their states */
  uint32_t chunk_legs;  /* staged: the legs whose states take turns in the workspace */
  uint32_t recomputed;  /* staged: a bit for each family of currents that is not stored */
  int uniform_states;   /* staged: 1 to store some zeros, so that more tasks share a codelet */
  int spread_banks;     /* staged: 1 to order the workspace against bank conflicts */
  int global_workspace; /* GPU, staged: 1 for a workspace in global memory, not in shared */
  int block_events;     /* GPU, staged: a power of two up to the warp, or 0 for the most that fit */
  int adjacent_events;  /* GPU, staged: 1 if neighbouring threads differ in event, not in task */
  int block_threads;    /* GPU */
  int processor_blocks; /* GPU: blocks that share a multiprocessor */
} Strategy;

#endif
