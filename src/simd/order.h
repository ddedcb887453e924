/* Instruction scheduling: ways to order a codelet's nodes. An order leaves out the loads, which the
 * register allocator inserts. */
#ifndef SIGMAKIN_SIMD_ORDER_H
#define SIGMAKIN_SIMD_ORDER_H

#include "simd/simd.h"

/* The terms of the priority by which the list scheduler picks the next node. */
typedef enum {
  PRIORITY_MISS,    /* a penalty for each input that is not in a register */
  PRIORITY_LOAD,    /* a penalty for two or more such inputs, as only one can be in memory */
  PRIORITY_RELEASE, /* a bonus for each register that the node frees */
  PRIORITY_FINISH,  /* a bonus for inputs that have few uses left */
  PRIORITY_STALL,   /* a penalty for each cycle that the node would stall */
  PRIORITY_SLACK,   /* no weight, but the cycles of stall that the core hides */
  PRIORITY_GUIDE,   /* a penalty for each step by which the node is later in the guide */
  PRIORITY_HEIGHT,  /* a bonus for each cycle of the critical path from the node on */
  PRIORITY_DIVIDE,  /* the steps by which what feeds a division or root moves up the guide */
  PRIORITY_START,   /* a penalty for starting a new sum, and a bonus for a store */
  PRIORITY_COUNT
} PriorityTerm;

typedef struct {
  float weight[PRIORITY_COUNT];
} PriorityWeights;

/* The users of each node, and what the scheduler derives from them. */
typedef struct {
  const SimdNodes *nodes;
  int *first_user, *users; /* node k has users[first_user[k]] to before first_user[k + 1] */
  /* The cycles on the longest path from the node to the end. */
  int *height;
  /* Whether the node is a division or a square root, or feeds one. */
  bool *before_division;
} Dependencies;

Dependencies dependencies_find(Arena *arena, const SimdNodes *nodes);

/* Orders the nodes by the stores that need them. Store number n belongs to group n & mask, and each
 * group in turn computes what it still needs, in the original order. So a mask of 0 keeps the
 * original order, and a full mask finishes one store after another. */
Integers order_by_groups(Arena *arena, const SimdNodes *nodes, unsigned mask);

/* List scheduling. `guide` is an earlier order, which the result follows as far as the weights
 * say. */
Integers order_by_priority(Arena *arena, const Dependencies *dependencies, Integers guide,
                           const PriorityWeights *weights, int registers);

#endif
