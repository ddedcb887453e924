/* Orders of a codelet's nodes. None holds the loads. */
#ifndef SIGMAKIN_SIMD_ORDER_H
#define SIGMAKIN_SIMD_ORDER_H

#include "simd/simd.h"

/* What the list scheduler weighs when it picks the next node. */
typedef enum {
  TASTE_MISS,    /* against each input that is not in a register */
  TASTE_LOAD,    /* against more such inputs than the one that can be an operand */
  TASTE_RELEASE, /* for each register that the node frees */
  TASTE_FINISH,  /* for inputs that have few uses left */
  TASTE_STALL,   /* against each cycle that the node would wait */
  TASTE_SLACK,   /* the cycles of waiting that the core hides */
  TASTE_GUIDE,   /* against each step ahead in the guiding order */
  TASTE_HEIGHT,  /* for each cycle on the longest path to the end */
  TASTE_DIVIDE,  /* for leading to a division or a root */
  TASTE_START,   /* against starting a sum rather than going on with one */
  TASTE_COUNT
} Taste;

typedef struct {
  float weight[TASTE_COUNT];
} Tastes;

/* The graph's edges forwards, and what follows from them. */
typedef struct {
  const SimdNodes *nodes;
  int *first_user, *users; /* those of node k are from first_user[k] to first_user[k + 1] */
  int *height;
  bool *before_division;
} Dependencies;

Dependencies dependencies_find(Arena *arena, const SimdNodes *nodes);

/* The stores, numbered as written, form groups by the bits of `mask`. Group after group takes the
 * nodes that it needs, in their written order. */
Integers order_by_groups(Arena *arena, const SimdNodes *nodes, unsigned mask);

Integers order_by_taste(Arena *arena, const Dependencies *dependencies, Integers guide,
                        const Tastes *tastes, int registers);

#endif
