/* One GPU batch with more than 2^32 reals, and more blocks than one launch takes. */
#include "fixture.h"

enum { PARTS = 16 };

static sk_error error;

static void accumulate(sk_batch *batch, uint64_t first, sk_statistics *values,
                       sk_statistics *weights) {
  CHECK_OK(sk_batch_random(batch, SK_DEVICE, 1, first, &error));
  CHECK_OK(sk_batch_rambo(batch, SK_DEVICE, 1500, &error));
  CHECK_OK(sk_batch_evaluate(batch, &error));
  CHECK_OK(sk_batch_accumulate(batch, SK_VALUES, SK_DEVICE, values, &error));
  CHECK_OK(sk_batch_accumulate(batch, SK_WEIGHTS, SK_DEVICE, weights, &error));
}

int main(void) {
  const char *backend = fixture_gpu_backend();
  const size_t part_events = ((size_t)1 << 24) + 3, events = PARTS * part_events;
  const uint64_t first = (1ULL << 32) - events / 2;
  sk_plan *plan = fixture_plan("g g > t t~ g", OPTIONS(backend, "precision=float"));
  sk_batch *batch;
  if (sk_batch_create(plan, events, &batch, &error) == SK_ERROR_MEMORY)
    SKIP(error.message);
  CHECK_MESSAGE(batch, "%s", error.message);
  sk_statistics whole[2] = {{0}}, pieces[2] = {{0}};
  accumulate(batch, first, &whole[0], &whole[1]);
  sk_batch_destroy(batch);

  batch = fixture_batch(plan, part_events);
  for (size_t part = 0; part < PARTS; part++)
    accumulate(batch, first + part * part_events, &pieces[0], &pieces[1]);
  sk_batch_destroy(batch);
  sk_plan_destroy(plan);

  for (int i = 0; i < 2; i++) {
    CHECK(whole[i].count + whole[i].abnormal == events && whole[i].count == pieces[i].count);
    CHECK(whole[i].zeros == pieces[i].zeros);
    CHECK(whole[i].min == pieces[i].min && whole[i].max == pieces[i].max);
    CHECK_CLOSE(whole[i].mean, pieces[i].mean, 1e-11);
    CHECK_CLOSE(whole[i].squared_deviations, pieces[i].squared_deviations, 1e-9);
  }
}
