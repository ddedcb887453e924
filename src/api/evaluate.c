/* Events in the caller's memory, taken through a batch of bounded size. */
#include "api/batch.h"

/* Enough to fill a GPU, and at most 60 MB of momenta. */
enum { CHUNK_EVENTS = 1 << 18 };

/* The batch grows in powers of two, so that calls of rising size seldom allocate. */
static sk_status prepare_scratch(sk_plan *plan, size_t events, sk_error *error) {
  if (!plan->scratch || plan->scratch->capacity < events) {
    size_t capacity = 64;
    while (capacity < events)
      capacity *= 2;
    sk_batch_destroy(plan->scratch);
    TRY(sk_batch_create(plan, capacity, &plan->scratch, error));
  }
  plan->scratch->events = events;
  return SK_OK;
}

sk_status sk_evaluate(sk_plan *plan, size_t events, const double *momenta, double *values,
                      sk_error *error) {
  REQUIRE(plan, error);
  if (events == 0)
    return SK_OK;
  REQUIRE(momenta, error);
  REQUIRE(values, error);
  const size_t width = 4 * (size_t)plan->info.legs;
  for (size_t first = 0; first < events; first += CHUNK_EVENTS) {
    const size_t count = events - first < CHUNK_EVENTS ? events - first : CHUNK_EVENTS;
    TRY(prepare_scratch(plan, count, error));
    sk_batch *batch = plan->scratch;
    TRY(sk_batch_write(batch, SK_MOMENTA, 0, count, momenta + first * width, error));
    TRY(sk_batch_copy(batch, SK_MOMENTA, SK_DEVICE, error));
    TRY(sk_batch_evaluate(batch, error));
    TRY(sk_batch_copy(batch, SK_VALUES, SK_HOST, error));
    TRY(sk_batch_read(batch, SK_VALUES, 0, count, values + first, error));
  }
  return SK_OK;
}
