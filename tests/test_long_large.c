/* The largest processes. */
#include "api/plan.h"
#include "fixture.h"
#include "sigmakin/program.h"

static sk_error error;

/* Recomputing every amputated current gives one codelet of 60,000 statements. */
static void many_diagrams_still_give_a_short_kernel(void) {
  sk_plan *plan = fixture_plan("w+ w- > w+ w- z z z", OPTIONS("backend=cuda", "arch=sm_90"));
  CHECK(schedule_statements(plan->kernel.program->schedule) < 25000);
  sk_plan_destroy(plan);
}

static void eight_legs_run_on_the_cpu(void) {
  enum { EVENTS = 2 };
  const char *const backends[] = {"backend=cpu", "backend=ref"};
  double values[2][EVENTS];
  for (int k = 0; k < 2; k++) {
    sk_plan *plan = fixture_plan("g g > t t~ g g g g", OPTIONS(backends[k]));
    double *momenta = fixture_momenta(plan, EVENTS);
    CHECK_OK(sk_evaluate(plan, EVENTS, momenta, values[k], &error));
    free(momenta);
    sk_plan_destroy(plan);
  }
  for (int event = 0; event < EVENTS; event++) {
    CHECK(isnormal(values[1][event]));
    CHECK_CLOSE(values[0][event], values[1][event], 1e-11);
  }
}

int main(void) {
  RUN(many_diagrams_still_give_a_short_kernel);
  RUN(eight_legs_run_on_the_cpu);
  return 0;
}
