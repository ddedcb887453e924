/* Wavefronts of 32 and of 64 threads, on one of AMD's RDNA GPUs, which have both. */
#include "fixture.h"

enum { EVENTS = 100003 };

static sk_error error;

static sk_statistics weights_with(const char *wavefront) {
  sk_plan *plan;
  const sk_status status =
      sk_plan_create("g g > t t~ g", OPTIONS("backend=hip", wavefront), &plan, &error);
  if (status == SK_ERROR_ARGUMENT && strstr(error.message, "needs an RDNA GPU"))
    SKIP(error.message);
  CHECK_OK(status);
  sk_batch *batch = fixture_batch(plan, EVENTS);
  sk_statistics weights = {0};
  CHECK_OK(sk_batch_random(batch, SK_DEVICE, 3, 0, &error));
  CHECK_OK(sk_batch_rambo(batch, SK_DEVICE, 1500, &error));
  CHECK_OK(sk_batch_accumulate(batch, SK_WEIGHTS, SK_DEVICE, &weights, &error));
  sk_batch_destroy(batch);
  sk_plan_destroy(plan);
  return weights;
}

static void statistics_have_the_same_bits_for_either_wavefront(void) {
  const sk_statistics narrow = weights_with("wavefront=32"), wide = weights_with("wavefront=64");
  CHECK(narrow.count == EVENTS && narrow.squared_deviations > 0);
  CHECK(fixture_same_bits(&narrow, &wide, sizeof narrow));
}

int main(void) {
  fixture_need_backend("hip");
  RUN(statistics_have_the_same_bits_for_either_wavefront);
}
