/* sk_check_momenta accepts whatever six digits explain, and little more. */
#include "fixture.h"

enum { LEGS = 5, WIDTH = 4 * LEGS, EVENTS = 2000 };

static sk_plan *plan;
static sk_error error;

static void boost(double *event, int axis, double rapidity) {
  for (double *p = event; p < event + WIDTH; p += 4) {
    const long double e = p[0], along = p[axis];
    p[0] = (double)(coshl(rapidity) * e + sinhl(rapidity) * along);
    p[axis] = (double)(sinhl(rapidity) * e + coshl(rapidity) * along);
  }
}

static void print_and_read(double *event) {
  for (int i = 0; i < WIDTH; i++) {
    char text[32];
    snprintf(text, sizeof text, "%.6g", event[i]);
    event[i] = strtod(text, NULL);
  }
}

static void printed_events_pass_also_when_soft_or_boosted(void) {
  const double energies[] = {346.000001, 1500, 1e5}, rapidities[] = {0, 0.5, 4, 12};
  sk_batch *batch = fixture_batch(plan, EVENTS);
  CHECK_OK(sk_batch_random(batch, SK_HOST, 1, 0, &error));
  for (size_t i = 0; i < LENGTH(energies); i++) {
    CHECK_OK(sk_batch_rambo(batch, SK_HOST, energies[i], &error));
    for (size_t n = 0; n < EVENTS * LENGTH(rapidities); n++) {
      double event[WIDTH];
      CHECK_OK(sk_batch_read(batch, SK_MOMENTA, n % EVENTS, 1, event, &error));
      boost(event, 1 + (int)(n % 3), rapidities[n / EVENTS]);
      CHECK_OK(sk_check_momenta(plan, event, &error));
      print_and_read(event);
      CHECK_OK(sk_check_momenta(plan, event, &error));
    }
  }
  sk_batch_destroy(batch);
}

static sk_status check_scaled(int first, int count, double factor) {
  double *event = fixture_momenta(plan, 1);
  for (int i = first; i < first + count; i++)
    event[i] *= factor;
  const sk_status status = sk_check_momenta(plan, event, &error);
  free(event);
  return status;
}

static void faults_are_named(void) {
  const sk_status refused = SK_ERROR_KINEMATICS;
  CHECK_FAILS(check_scaled(14, 1, NAN), refused, "py of particle 4 (t~)");
  CHECK_FAILS(check_scaled(0, 1, INFINITY), refused, "E of particle 1 (g)");
  CHECK_FAILS(check_scaled(16, 4, -1), refused, "energy of particle 5 (g)");
  CHECK_FAILS(check_scaled(16, 4, 0), refused, "must be positive");
  CHECK_FAILS(check_scaled(8, 1, 1 + 2e-5), refused, "particle 3 (t) is off shell");
  CHECK_FAILS(check_scaled(8, 1, 1e300), refused, "off shell");
  CHECK_FAILS(check_scaled(0, 4, 1 + 3e-5), refused, "not conserved: E");
  CHECK_FAILS(check_scaled(17, 1, -1), refused, "not conserved: px");
}

int main(void) {
  plan = fixture_plan("g g > t t~ g", OPTIONS("backend=ref"));
  RUN(printed_events_pass_also_when_soft_or_boosted);
  RUN(faults_are_named);
  sk_plan_destroy(plan);
}
