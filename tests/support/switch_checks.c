#include "switch_checks.h"

#include "fixture.h"

enum { SEED = 5 };

static _Thread_local sk_error error;

static void compare(sk_plan *plan, sk_plan *ref, sk_job job, const double *values) {
  const sk_plan_info *info = sk_plan_describe(plan);
  double *expected = job.values = fixture_numbers(job.events);
  CHECK_OK(sk_evaluate_job(ref, &job, &error));
  const double tolerance = fixture_tolerance(plan, 1e-10);
  for (size_t event = 0; event < job.events; event++)
    CHECK_MESSAGE(fabs(values[event] / expected[event] - 1) < tolerance,
                  "%s with %s in %s: event %zu gives %.17g, not %.17g", info->process,
                  info->switches, info->precision, event, values[event], expected[event]);
  free(expected);
}

static sk_batch *filled_batch(sk_plan *plan, size_t events, sk_place place) {
  sk_batch *batch = fixture_batch(plan, events);
  CHECK_OK(sk_batch_random(batch, place, SEED, 0, &error));
  CHECK_OK(sk_batch_rambo(batch, place, 1500, &error));
  if (place == SK_HOST)
    CHECK_OK(sk_batch_copy(batch, SK_MOMENTA, SK_DEVICE, &error));
  return batch;
}

static void check_batch(sk_plan *plan, sk_plan *ref, sk_batch *batch, sk_job job) {
  CHECK_OK(sk_batch_evaluate(batch, &error));
  CHECK_OK(sk_batch_copy(batch, SK_VALUES, SK_HOST, &error));
  double *values = fixture_read(batch, SK_VALUES, job.events, 1);
  compare(plan, ref, job, values);
  free(values);
}

static void check_job(sk_plan *plan, sk_plan *ref, sk_job job) {
  double *alpha_s = fixture_numbers(job.events), *values = fixture_numbers(job.events);
  for (size_t event = 0; event < job.events; event++)
    alpha_s[event] = 0.08 + 0.01 * (double)(event % 13);
  job.alpha_s = alpha_s;
  job.values = values;
  CHECK_OK(sk_evaluate_job(plan, &job, &error));
  compare(plan, ref, job, values);
  free(alpha_s);
  free(values);
}

static void set_parameters(sk_plan *plan, sk_plan *ref, double alpha_s, double z_mass) {
  sk_plan *const both[] = {plan, ref};
  for (int k = 0; k < 2 && strcmp(sk_plan_describe(plan)->parameters, "literal") != 0; k++) {
    CHECK_OK(sk_plan_set_parameter(both[k], "aS", alpha_s, &error));
    CHECK_OK(sk_plan_set_parameter(both[k], "MZ", z_mass, &error));
  }
}

void check_switched_plan(sk_plan *plan, size_t events, sk_place place) {
  const sk_plan_info *info = sk_plan_describe(plan);
  sk_plan *ref = fixture_plan(info->process, OPTIONS("backend=ref"));
  double *momenta = fixture_numbers(events * 4 * (size_t)info->legs);
  CHECK_OK(sk_rambo(ref, 1500, SEED, 0, events, momenta, NULL, &error));
  const sk_job all = {.size = sizeof all, .events = events, .momenta = momenta};
  const sk_job few = {.size = sizeof few, .events = 3, .momenta = momenta};
  sk_batch *small = filled_batch(plan, few.events, place),
           *large = filled_batch(plan, events, place);
  set_parameters(plan, ref, 0.1, 91);
  check_batch(plan, ref, small, few);
  check_batch(plan, ref, large, all);
  set_parameters(plan, ref, 0.2, 120);
  check_batch(plan, ref, large, all);
  check_job(plan, ref, all);
  sk_batch_destroy(small);
  sk_batch_destroy(large);
  sk_plan_destroy(ref);
  free(momenta);
}
