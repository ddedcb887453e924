/* The largest colour sums run as loops on a GPU, and as straight-line code in the interpreter. */
#include "fixture.h"

int main(void) {
  enum { EVENTS = 2 };
  sk_error error;
  const char *const backends[] = {fixture_gpu_backend(), "backend=ref"};
  double values[2][EVENTS];
  for (int k = 0; k < 2; k++) {
    sk_plan *plan = fixture_plan("g g > t t~ g g g g g", OPTIONS(backends[k]));
    double *momenta = fixture_momenta(plan, EVENTS);
    CHECK_OK(sk_evaluate(plan, EVENTS, momenta, values[k], &error));
    free(momenta);
    sk_plan_destroy(plan);
  }
  for (int event = 0; event < EVENTS; event++) {
    CHECK(isnormal(values[1][event]));
    CHECK_CLOSE(values[0][event], values[1][event], 1e-11);
  }
  return 0;
}
