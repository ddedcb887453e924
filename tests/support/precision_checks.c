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
