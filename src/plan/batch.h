/* A batch, as the rest of the library and its tests see it. */
#ifndef SIGMAKIN_PLAN_BATCH_H
#define SIGMAKIN_PLAN_BATCH_H

#include "plan/plan.h"

enum { BUFFER_COUNT = SK_VALUES + 1 };

/* One buffer at one place. */
typedef struct {
  Paged array; /* without data until it is needed */
  bool filled;
} Storage;

/* The xorwow states at one place. */
typedef struct {
  void *memory; /* NULL until it is needed */
  bool ready;   /* to draw the batch of `seed` that has `batches_before` before it */
  u64 seed, batches_before;
} Streams;

struct sk_batch {
  sk_plan *plan;
  size_t events;
  Storage storage[BUFFER_COUNT][2]; /* by sk_buffer and sk_place; without a GPU, only SK_HOST */
  Streams streams[2];               /* the same */
};

/* Gives each of `count` states its subsequence of `seed`, past the numbers of earlier batches. */
sk_status batch_seed_states(sk_plan *plan, XorwowStates states, bool on_gpu, u64 count, u64 seed,
                            u64 batches_before, sk_error *error);

#endif
