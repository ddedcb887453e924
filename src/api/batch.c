/* Batches in the public interface. */
#include "plan/batch.h"
#include "api/arguments.h"

sk_status sk_batch_create(sk_plan *plan, size_t events, sk_batch **batch, sk_error *error) {
  REQUIRE(batch, error);
  *batch = NULL;
  REQUIRE(plan, error);
  return batch_create(plan, events, batch, error);
}

void sk_batch_destroy(sk_batch *batch) {
  batch_destroy(batch);
}

sk_status sk_batch_reserve(sk_batch *batch, sk_buffer buffer, sk_place place, sk_error *error) {
  REQUIRE(batch, error);
  return batch_reserve(batch, buffer, place, error);
}

sk_status sk_batch_seed(sk_batch *batch, sk_place place, uint64_t seed, uint64_t first_event,
                        sk_error *error) {
  REQUIRE(batch, error);
  return batch_seed(batch, place, seed, first_event, error);
}

sk_status sk_batch_random(sk_batch *batch, sk_place place, uint64_t seed, uint64_t first_event,
                          sk_error *error) {
  REQUIRE(batch, error);
  return batch_random(batch, place, seed, first_event, error);
}

sk_status sk_batch_random_common(sk_batch *batch, uint64_t seed, sk_error *error) {
  REQUIRE(batch, error);
  return batch_random_common(batch, seed, error);
}

sk_status sk_batch_rambo(sk_batch *batch, sk_place place, double sqrts, sk_error *error) {
  REQUIRE(batch, error);
  return batch_rambo(batch, place, sqrts, error);
}

sk_status sk_batch_draw(sk_batch *batch, sk_place place, uint64_t seed, uint64_t first_event,
                        double sqrts, sk_error *error) {
  REQUIRE(batch, error);
  return batch_draw(batch, place, seed, first_event, sqrts, error);
}

sk_status sk_batch_copy(sk_batch *batch, sk_buffer buffer, sk_place destination, sk_error *error) {
  REQUIRE(batch, error);
  return batch_copy(batch, buffer, destination, error);
}

sk_status sk_batch_evaluate(sk_batch *batch, sk_error *error) {
  REQUIRE(batch, error);
  return batch_evaluate(batch, error);
}

void sk_statistics_merge(sk_statistics *statistics, const sk_statistics *more) {
  if (statistics && more)
    statistics_merge(statistics, more);
}

sk_status sk_batch_accumulate(sk_batch *batch, sk_buffer buffer, sk_place place,
                              sk_statistics *statistics, sk_error *error) {
  REQUIRE(batch, error);
  REQUIRE(statistics, error);
  return batch_accumulate(batch, buffer, place, statistics, error);
}

sk_status sk_batch_write(sk_batch *batch, sk_buffer buffer, size_t first, size_t count,
                         const double *numbers, sk_error *error) {
  REQUIRE(batch, error);
  if (count)
    REQUIRE(numbers, error);
  return batch_write(batch, buffer, first, count, numbers, error);
}

sk_status sk_batch_read(const sk_batch *batch, sk_buffer buffer, size_t first, size_t count,
                        double *numbers, sk_error *error) {
  REQUIRE(batch, error);
  if (count)
    REQUIRE(numbers, error);
  return batch_read(batch, buffer, first, count, numbers, error);
}
