/* Batches on a GPU. */
#include "batch_checks.h"
#include "fixture.h"
#include "plan/batch.h"
#include "precision_checks.h"

static const char *backend;
static sk_error error;

/* RAMBO runs wholly on the device and wholly on the host. The host also gives the values. */
static void compare_with_host(const char *process, const char *option, double sqrts) {
  const size_t events = 301;
  sk_plan *plan = fixture_plan(process, OPTIONS(backend, option));
  sk_plan *reference = fixture_plan(process, OPTIONS("backend=ref"));
  sk_batch *batches[2] = {fixture_batch(plan, events), fixture_batch(reference, events)};
  for (int i = 0; i < 2; i++) {
    CHECK_OK(sk_batch_draw(batches[i], SK_DEVICE, 3, 0, sqrts, &error));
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
}

/* More events than one upload of states. */
static void xorwow_gives_the_same_numbers_in_both_places(void) {
  const size_t events = 300001, width = 8;
  const char *const forms[] = {"rng=xorwow", "rng=xorwow-full"};
  for (size_t i = 0; i < LENGTH(forms); i++) {
    sk_plan *plan = fixture_plan("g g > t t~", OPTIONS(backend, forms[i]));
    sk_batch *batch = fixture_batch(plan, events);
    for (size_t first = 5 * events; first < 7 * events; first += events) {
      CHECK_OK(sk_batch_random(batch, SK_HOST, 3, first, &error));
      double *on_host = fixture_read(batch, SK_RANDOM, events, width);
      CHECK_OK(sk_batch_random(batch, SK_DEVICE, 3, first, &error));
      CHECK_OK(sk_batch_copy(batch, SK_RANDOM, SK_HOST, &error));
      double *on_gpu = fixture_read(batch, SK_RANDOM, events, width);
      CHECK(fixture_same_bits(on_gpu, on_host, events * width * sizeof(double)));
      free(on_host);
      free(on_gpu);
    }
    sk_batch_destroy(batch);
    sk_plan_destroy(plan);
  }
}

static void a_missing_copy_is_an_error(void) {
  sk_plan *plan = fixture_plan("g g > t t~", OPTIONS(backend));
  sk_batch *batch = fixture_batch(plan, 5);
  CHECK_OK(sk_batch_random(batch, SK_HOST, 1, 0, &error));
  CHECK_FAILS(sk_batch_rambo(batch, SK_DEVICE, 1500, &error), SK_ERROR_ARGUMENT,
              "no random numbers in GPU memory");
  sk_batch_destroy(batch);
  sk_plan_destroy(plan);
}

static void a_plan_for_another_generation_is_refused(void) {
  const bool hip = strcmp(backend, "backend=hip") == 0;
  sk_plan *plan = fixture_plan("e+ e- > mu+ mu-", OPTIONS(backend));
  const bool is_ampere = strncmp(sk_plan_describe(plan)->arch, "sm_8", 4) == 0;
  const bool is_gfx906 = strcmp(sk_plan_describe(plan)->arch, "gfx906") == 0;
  sk_plan_destroy(plan);
  const char *other_cuda = is_ampere ? "arch=sm_90" : "arch=sm_80";
  const char *other_hip = is_gfx906 ? "arch=gfx908" : "arch=gfx906";
  plan = fixture_plan("e+ e- > mu+ mu-", OPTIONS(backend, hip ? other_hip : other_cuda));
  CHECK_FAILS(sk_plan_load(plan, &error), SK_ERROR_NO_DEVICE, "the plan is for ");
  sk_plan_destroy(plan);
}

/* The whole job runs in chunks on several streams, and each piece as one chunk on one. */
static void a_large_job_equals_its_pieces(void) {
  enum { EVENTS = 300001, PIECE = 1000, HELICITIES = 16, FLOWS = 2 };
  sk_plan *plan = fixture_plan("g g > t t~", OPTIONS(backend));
  double *momenta = fixture_momenta(plan, EVENTS), *alpha_s = fixture_numbers(EVENTS), *results[2];
  for (int event = 0; event < EVENTS; event++)
    alpha_s[event] = 0.1 + 1e-7 * event;
  const size_t count = (size_t)EVENTS * (1 + HELICITIES + FLOWS);
  for (int k = 0; k < 2; k++) {
    double *values = results[k] = fixture_numbers(count), *helicities = values + EVENTS;
    for (size_t first = 0, step = k ? PIECE : EVENTS; first < EVENTS; first += step) {
      const sk_job job = {.size = sizeof job,
                          .events = EVENTS - first < step ? EVENTS - first : step,
                          .momenta = momenta + 16 * first,
                          .alpha_s = alpha_s + first,
                          .values = values + first,
                          .helicities = helicities + HELICITIES * first,
                          .colour_flows = helicities + (size_t)HELICITIES * EVENTS + FLOWS * first};
      CHECK_OK(sk_evaluate_job(plan, &job, &error));
    }
  }
  for (size_t i = 0; i < count; i++)
    CHECK_CLOSE(results[0][i], results[1][i], 1e-13);
  CHECK(results[0][EVENTS - 1] > 0);
  free(momenta);
  free(alpha_s);
  free(results[0]);
  free(results[1]);
  sk_plan_destroy(plan);
}

int main(void) {
  backend = fixture_gpu_backend();
  /* A loaded plan keeps the context, which is slow to create, alive between the checks. */
  sk_plan *keeper = fixture_plan("g g > t t~", OPTIONS(backend));
  CHECK_OK(sk_plan_load(keeper, &error));
  check_batches(backend, "precision=double");
  check_batches(backend, "precision=float");
  check_batches(backend, "precision=float-currents");
  check_guarded(backend);
  RUN(other_leg_counts_and_register_caps_agree_with_the_host);
  RUN(xorwow_gives_the_same_numbers_in_both_places);
  RUN(a_missing_copy_is_an_error);
  RUN(a_plan_for_another_generation_is_refused);
  RUN(a_large_job_equals_its_pieces);
  sk_plan_destroy(keeper);
}
