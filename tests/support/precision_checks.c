#include "precision_checks.h"

#include "fixture.h"

static sk_error error;

/* Relative errors that half of the events, 99% and all stay within. */
static const struct {
  const char *option;
  double bound[3];
} precisions[] = {{"precision=mixed", {1e-7, 3e-7, 1e-6}},
                  {"precision=float-currents", {5e-7, 5e-6, 1e-3}},
                  {"precision=float", {1e-5, 1e-3, INFINITY}}};

static double *evaluate(const char *process, const char *option, double sqrts, size_t events) {
  sk_plan *plan = fixture_plan(process, OPTIONS(option));
  sk_batch *batch = fixture_batch(plan, events);
  CHECK_OK(sk_batch_random(batch, SK_HOST, 1, 0, &error));
  CHECK_OK(sk_batch_rambo(batch, SK_HOST, sqrts, &error));
  CHECK_OK(sk_batch_evaluate(batch, &error));
  double *values = fixture_read(batch, SK_VALUES, events, 1);
  sk_statistics statistics = {0};
  CHECK_OK(sk_batch_accumulate(batch, SK_VALUES, SK_HOST, &statistics, &error));
  long double sum = 0;
  for (size_t event = 0; event < events; event++) {
    CHECK_MESSAGE(isnormal(values[event]) && values[event] > 0, "%s, %s: event %zu is %g", process,
                  option, event, values[event]);
    sum += values[event];
  }
  CHECK_CLOSE(statistics.mean, (double)(sum / events), 1e-11); /* a sum in float would not be */
  sk_batch_destroy(batch);
  sk_plan_destroy(plan);
  return values;
}

void check_precisions(const char *process, double sqrts, size_t events) {
  const size_t allowed[] = {events / 2, events / 100 + 1, 0};
  double *expected = evaluate(process, "precision=double", sqrts, events);
  for (size_t k = 0; k < LENGTH(precisions); k++) {
    double *values = evaluate(process, precisions[k].option, sqrts, events);
    for (size_t share = 0; share < LENGTH(allowed); share++) {
      size_t beyond = 0;
      for (size_t event = 0; event < events; event++)
        beyond += fabs(values[event] / expected[event] - 1) > precisions[k].bound[share];
      CHECK_MESSAGE(beyond <= allowed[share], "%s at %g GeV, %s: %zu of %zu events are off by %g",
                    process, sqrts, precisions[k].option, beyond, events,
                    precisions[k].bound[share]);
    }
    free(values);
  }
  free(expected);
}

typedef struct {
  double worst, share_in_double;
} GuardedErrors;

static GuardedErrors errors_of(const char *process, double sqrts, const char *backend_option,
                               const char *precision) {
  enum { EVENTS = 300001 };
  static double momenta[EVENTS * 4 * 6], alpha_s[EVENTS], values[2][EVENTS];
  for (int k = 0; k < 2; k++) {
    sk_plan *plan;
    const char *options[] = {backend_option, k ? precision : "precision=double", NULL};
    CHECK_OK(sk_plan_create(process, options, &plan, &error));
    CHECK_OK(sk_rambo(plan, sqrts, 1, 0, EVENTS, momenta, NULL, &error));
    for (int event = 0; event < EVENTS; event++)
      alpha_s[event] = 0.05 + 0.01 * (event % 20);
    const sk_job job = {.size = sizeof job,
                        .events = EVENTS,
                        .momenta = momenta,
                        .alpha_s = alpha_s,
                        .values = values[k]};
    CHECK_OK(sk_evaluate_job(plan, &job, &error));
    sk_plan_destroy(plan);
  }
  GuardedErrors found = {0};
  for (int event = 0; event < EVENTS; event++) {
    const double off = fabs(values[1][event] / values[0][event] - 1);
    found.worst = isnan(off) ? INFINITY : fmax(found.worst, off);
    found.share_in_double += (off < 1e-13) / (double)EVENTS;
  }
  return found;
}

void check_guarded(const char *backend_option) {
  const char *const processes[] = {"g g > b b~ g", "u u~ > b b~ g g"};
  for (size_t k = 0; k < LENGTH(processes); k++) {
    CHECK(errors_of(processes[k], 1500, backend_option, "precision=float-currents").worst > 1e-5);
    const GuardedErrors guarded =
        errors_of(processes[k], 1500, backend_option, "precision=guarded");
    CHECK_MESSAGE(guarded.worst < 1e-5 && guarded.share_in_double > 1e-3 &&
                      guarded.share_in_double < 0.25,
                  "%s: the worst error is %g, and a share of %g is in double", processes[k],
                  guarded.worst, guarded.share_in_double);
  }
  CHECK(errors_of("w+ w- > w+ w-", 1e5, backend_option, "precision=guarded").worst < 1e-12);
}
