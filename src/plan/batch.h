/* A batch: the buffers of a fixed number of events in a plan's own layout, on the host and on its
 * GPU, and the steps of the benchmark that fill them, from random numbers to statistics. */
#ifndef SIGMAKIN_PLAN_BATCH_H
#define SIGMAKIN_PLAN_BATCH_H

#include "plan/plan.h"

enum { BUFFER_COUNT = SK_VALUES + 1 };

/* One buffer at one place. */
typedef struct {
  Paged array; /* without data until it is needed */
  bool filled;
} BatchBuffer;

/* The xorwow states at one place. */
typedef struct {
  void *memory; /* NULL until it is needed */
  bool ready;   /* whether their next draw is batch number `batches_before` of `seed` */
  u64 seed, batches_before;
} BatchStates;

struct sk_batch {
  sk_plan *plan;
  size_t events;
  BatchBuffer storage[BUFFER_COUNT][2]; /* by sk_buffer and sk_place; without a GPU, only SK_HOST */
  BatchStates streams[2];               /* the same */
};

/* The public header describes these, under the same names with sk_ in front. */
sk_status batch_create(sk_plan *plan, size_t events, sk_batch **batch, sk_error *error);
void batch_destroy(sk_batch *batch);
sk_status batch_reserve(sk_batch *batch, sk_buffer buffer, sk_place place, sk_error *error);
sk_status batch_seed(sk_batch *batch, sk_place place, uint64_t seed, uint64_t first_event,
                     sk_error *error);
sk_status batch_random(sk_batch *batch, sk_place place, uint64_t seed, uint64_t first_event,
                       sk_error *error);
sk_status batch_random_common(sk_batch *batch, uint64_t seed, sk_error *error);
sk_status batch_rambo(sk_batch *batch, sk_place place, double sqrts, sk_error *error);
sk_status batch_draw(sk_batch *batch, sk_place place, uint64_t seed, uint64_t first_event,
                     double sqrts, sk_error *error);
sk_status batch_copy(sk_batch *batch, sk_buffer buffer, sk_place destination, sk_error *error);
sk_status batch_evaluate(sk_batch *batch, sk_error *error);
void statistics_merge(sk_statistics *statistics, const sk_statistics *more);
sk_status batch_accumulate(sk_batch *batch, sk_buffer buffer, sk_place place,
                           sk_statistics *statistics, sk_error *error);
sk_status batch_write(sk_batch *batch, sk_buffer buffer, size_t first, size_t count,
                      const double *numbers, sk_error *error);
sk_status batch_read(const sk_batch *batch, sk_buffer buffer, size_t first, size_t count,
                     double *numbers, sk_error *error);

/* Gives each of `count` states its subsequence of `seed`, past the numbers of earlier batches. */
sk_status batch_seed_states(sk_plan *plan, XorwowStates states, bool on_gpu, u64 count, u64 seed,
                            u64 batches_before, sk_error *error);

#endif
