/* Batches on a GPU. */
#include "api/batch.h"
#include "batch_checks.h"
#include "fixture.h"

static sk_error error;

/* RAMBO runs wholly on the device and wholly on the host. The host also gives the values. */
static void compare_with_host(const char *process, const char *option, double sqrts) {
  const size_t events = 301;
  sk_plan *plan = fixture_plan(process, OPTIONS("backend=cuda", option));
  sk_plan *reference = fixture_plan(process, OPTIONS("backend=ref"));
  sk_batch *batches[2] = {fixture_batch(plan, events), fixture_batch(reference, events)};
  for (int i = 0; i < 2; i++) {
    CHECK_OK(sk_batch_random(batches[i], SK_DEVICE, 3, 0, &error));
    CHECK_OK(sk_batch_rambo(batches[i], SK_DEVICE, sqrts, &error));
    CHECK_OK(sk_batch_evaluate(batches[i], &error));
  }
  for (sk_buffer buffer = SK_MOMENTA; buffer <= SK_VALUES; buffer++) {
    CHECK(!batches[0]->storage[buffer][SK_HOST].array.data);
    CHECK_OK(sk_batch_copy(batches[0], buffer, SK_HOST, &error));
    const size_t width = buffer == SK_MOMENTA ? 4 * (size_t)sk_plan_describe(plan)->legs : 1;
    double *ours = fixture_read(batches[0], buffer, events, width);
    double *theirs = fixture_read(batches[1], buffer, events, width);
    for (size_t i = 0; i < events * width; i++)
      CHECK_CLOSE(ours[i], theirs[i], buffer == SK_VALUES ? 1e-9 : 0);
    free(ours);
    free(theirs);
  }
  CHECK(*sk_plan_describe(plan)->device && sk_plan_describe(plan)->registers > 0);
  sk_batch_destroy(batches[0]);
  sk_batch_destroy(batches[1]);
  sk_plan_destroy(plan);
  sk_plan_destroy(reference);
}

static void other_leg_counts_and_register_caps_agree_with_the_host(void) {
  compare_with_host("e+ e- > mu+ mu-", "maxrregcount=32", 1500);
  compare_with_host("g g > t t~ g", NULL, 400);
  compare_with_host("g g > t t~ g g", NULL, 1500);
}

static void a_missing_copy_is_an_error(void) {
  sk_plan *plan = fixture_plan("g g > t t~", OPTIONS("backend=cuda"));
  sk_batch *batch = fixture_batch(plan, 5);
  CHECK_OK(sk_batch_random(batch, SK_HOST, 1, 0, &error));
  CHECK_FAILS(sk_batch_rambo(batch, SK_DEVICE, 1500, &error), SK_ERROR_ARGUMENT,
              "no random numbers in GPU memory");
  sk_batch_destroy(batch);
  sk_plan_destroy(plan);
}

static void a_plan_for_another_generation_is_refused(void) {
  sk_plan *plan = fixture_plan("e+ e- > mu+ mu-", OPTIONS("backend=cuda"));
  const bool is_ampere = strncmp(sk_plan_describe(plan)->arch, "sm_8", 4) == 0;
  sk_plan_destroy(plan);
  plan = fixture_plan("e+ e- > mu+ mu-",
                      OPTIONS("backend=cuda", is_ampere ? "arch=sm_90" : "arch=sm_80"));
  CHECK_FAILS(sk_plan_load(plan, &error), SK_ERROR_NO_DEVICE, "the plan is for sm_");
  sk_plan_destroy(plan);
}

int main(void) {
  if (sk_gpu_available(&error) != SK_OK)
    SKIP(error.message);
  /* A loaded plan keeps the context, which is slow to create, alive between the checks. */
  sk_plan *keeper = fixture_plan("g g > t t~", OPTIONS("backend=cuda"));
  CHECK_OK(sk_plan_load(keeper, &error));
  check_batches("backend=cuda", "precision=double");
  check_batches("backend=cuda", "precision=float");
  RUN(other_leg_counts_and_register_caps_agree_with_the_host);
  RUN(a_missing_copy_is_an_error);
  RUN(a_plan_for_another_generation_is_refused);
  sk_plan_destroy(keeper);
}
