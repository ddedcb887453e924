/* Jobs on the host, the lists that label their results, and RAMBO into the caller's arrays. */
#include "fixture.h"
#include "job_checks.h"

static sk_error error;

static void jobs_agree_with_ref(void) {
  const char *const cases[][4] = {{"e+ e- > mu+ mu-", "backend=ref"},
                                  {"g g > t t~", "backend=cpu"},
                                  {"g g > t t~", "precision=float"},
                                  {"g g > t t~", "precision=mixed"},
                                  {"g g > t t~", "precision=mixed", "backend=ref"},
                                  {"g g > t t~", "precision=float-currents"},
                                  {"u u~ > u u~", "precision=float-currents", "schedule=staged"},
                                  {"g g > t t~ g", "schedule=staged"}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    sk_plan *plan = fixture_plan(cases[k][0], &cases[k][1]);
    check_jobs(plan, run_in_host_memory);
    sk_plan_destroy(plan);
  }
}

static void alpha_s_can_differ_for_each_event(void) {
  check_alpha_s("backend=ref", run_in_host_memory);
  check_alpha_s("backend=cpu", run_in_host_memory);
}

/* As Parke and Taylor found, with t = -0.2 s and u = -0.8 s. */
static void the_lists_label_the_results(void) {
  const double momenta[] = {5, 0, 0, 5, 5, 0, 0, -5, 5, 4, 0, 3, 5, -4, 0, -3}, t = 0.2, u = 0.8;
  sk_plan *plan = fixture_plan("g g > g g", OPTIONS("backend=ref"));
  int combinations, flows;
  const int *helicities, *tags;
  CHECK_OK(sk_plan_load_details(plan, &error));
  CHECK_OK(sk_plan_helicities(plan, &combinations, &helicities, &error));
  CHECK_OK(sk_plan_colour_flows(plan, &flows, &tags, &error));
  CHECK(combinations == 16 && flows == 6);
  double value, shares[16], weights[6];
  const sk_job job = {.size = sizeof job,
                      .events = 1,
                      .momenta = momenta,
                      .values = &value,
                      .helicities = shares,
                      .colour_flows = weights};
  CHECK_OK(sk_evaluate_job(plan, &job, &error));
  for (int k = 0; k < combinations; k++) {
    const int *h = helicities + 4 * k;
    const double invariant = h[0] + h[1] != h[2] + h[3] ? 0
                             : h[0] == h[1]             ? 1
                             : h[0] == h[2]             ? u
                                                        : t;
    CHECK_NEAR(shares[k] / value, pow(invariant, 4) / (2 * (1 + pow(t, 4) + pow(u, 4))), 1e-14);
  }
  for (int k = 0; k < flows; k++) {
    const int *tag = tags + 8 * k;
    const bool meets_1 = tag[0] == tag[3] || tag[1] == tag[2];
    const bool meets_2 = tag[0] == tag[4] || tag[1] == tag[5];
    const double absent = !meets_1 ? 1 : !meets_2 ? t : u;
    CHECK_CLOSE(weights[k], absent * absent / (2 * (1 + t * t + u * u)), 1e-13);
  }
  sk_plan_destroy(plan);
}

static void rambo_gives_a_batchs_events(void) {
  enum { EVENTS = 37, FIRST = 5, WIDTH = 20 };
  sk_plan *plan = fixture_plan("g g > t t~ g", OPTIONS("backend=ref"));
  sk_batch *batch = fixture_batch(plan, EVENTS);
  CHECK_OK(sk_batch_random(batch, SK_HOST, 7, FIRST, &error));
  CHECK_OK(sk_batch_rambo(batch, SK_HOST, 900, &error));
  double *expected = fixture_read(batch, SK_MOMENTA, EVENTS, WIDTH);
  double *logarithms = fixture_read(batch, SK_WEIGHTS, EVENTS, 1);
  double momenta[EVENTS * WIDTH], weights[EVENTS];
  CHECK_OK(sk_rambo(plan, 900, 7, FIRST, EVENTS, momenta, weights, &error));
  CHECK(fixture_same_bits(momenta, expected, sizeof momenta));
  for (int event = 0; event < EVENTS; event++)
    CHECK_CLOSE(weights[event], exp(logarithms[event]), 1e-15);
  CHECK_OK(sk_rambo(plan, 900, 7, 0, 0, NULL, NULL, &error));
  CHECK_FAILS(sk_rambo(plan, 300, 7, 0, 1, momenta, NULL, &error), SK_ERROR_KINEMATICS,
              "threshold");
  CHECK_FAILS(sk_rambo(plan, 900, 7, UINT64_MAX, 2, momenta, NULL, &error), SK_ERROR_ARGUMENT,
              "2^64");
  free(expected);
  free(logarithms);
  sk_batch_destroy(batch);
  sk_plan_destroy(plan);
}

#define CHECK_REFUSED(words, ...)                                                                  \
  CHECK_FAILS(sk_evaluate_job(plan, &(sk_job){.size = sizeof(sk_job), __VA_ARGS__}, &error),       \
              SK_ERROR_ARGUMENT, words)

static void bad_jobs_are_refused(void) {
  sk_plan *plan = fixture_plan("g g > t t~", NULL);
  _Alignas(64) double p[256] = {0};
  double values[2], alpha_s[] = {0.1, -0.1};
  CHECK_FAILS(sk_evaluate_job(plan, NULL, &error), SK_ERROR_ARGUMENT, "job is NULL");
  CHECK_FAILS(sk_evaluate_job(plan, &(sk_job){0}, &error), SK_ERROR_ARGUMENT, "sizeof(sk_job)");
  CHECK_REFUSED("momenta is NULL", .events = 1, .values = values);
  CHECK_REFUSED("values is NULL", .events = 1, .momenta = p);
  CHECK_REFUSED("not an sk_place", .place = (sk_place)2);
  CHECK_REFUSED("not an sk_layout", .layout = (sk_layout)2);
  CHECK_REFUSED("runs on the host", .place = SK_DEVICE);
  CHECK_REFUSED("runs on the host", .stream = p);
  CHECK_REFUSED("no memory can hold", .events = SIZE_MAX, .momenta = p, .values = values);
  CHECK_REFUSED("momenta must be aligned", .events = 1, .layout = SK_AOSOA, .momenta = p + 1,
                .values = values);
  CHECK_REFUSED("values overlap its momenta", .events = 2, .momenta = p, .values = p + 31);
  CHECK_REFUSED("-0.1 for event 1", .events = 2, .momenta = p, .alpha_s = alpha_s,
                .values = values);
  sk_plan_destroy(plan);
}

static void a_later_versions_job_runs_unless_it_uses_a_new_field(void) {
  sk_plan *plan = fixture_plan("g g > t t~", OPTIONS("backend=ref"));
  struct {
    sk_job job;
    void *added;
  } later = {.job = {.size = sizeof later}};
  CHECK_OK(sk_evaluate_job(plan, &later.job, &error));
  later.added = plan;
  CHECK_FAILS(sk_evaluate_job(plan, &later.job, &error), SK_ERROR_ARGUMENT, "lacks");
  sk_plan_destroy(plan);
}

static void every_status_has_its_own_message(void) {
  for (sk_status status = SK_OK; status <= SK_ERROR_STOPPED + 1; status++)
    for (sk_status other = SK_OK; other < status; other++)
      CHECK(strcmp(sk_status_message(status), sk_status_message(other)) != 0);
  CHECK(strcmp(sk_version(), SK_VERSION) == 0);
}

int main(void) {
  RUN(jobs_agree_with_ref);
  RUN(alpha_s_can_differ_for_each_event);
  RUN(the_lists_label_the_results);
  RUN(rambo_gives_a_batchs_events);
  RUN(bad_jobs_are_refused);
  RUN(a_later_versions_job_runs_unless_it_uses_a_new_field);
  RUN(every_status_has_its_own_message);
  return 0;
}
