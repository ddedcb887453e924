/* Tests the checks on users' momenta. sk_check_momenta accepts the errors that printing with six
 * digits can cause, and little more. sk_put_on_shell removes those errors. */
#include "tables.h"

#include <glob.h>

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

static void print_and_read(double *event, int width) {
  for (int i = 0; i < width; i++) {
    char text[32];
    snprintf(text, sizeof text, "%.6g", event[i]);
    event[i] = strtod(text, NULL);
  }
}

static double invariant_mass(const double *event, int first, int count) {
  long double square = 0;
  for (int mu = 0; mu < 4; mu++) {
    long double sum = 0;
    for (int leg = first; leg < first + count; leg++)
      sum += event[4 * leg + mu];
    square += mu == 0 ? sum * sum : -sum * sum;
  }
  return (double)sqrtl(square);
}

/* Whether the event has full precision, which is when sk_put_on_shell leaves it alone. */
static bool stays(const sk_plan *of_event, const double *event) {
  double copy[4 * MAX_LEGS];
  const size_t bytes = 4 * (size_t)sk_plan_describe(of_event)->legs * sizeof *copy;
  CHECK_OK(sk_put_on_shell(of_event, memcpy(copy, event, bytes), &error));
  return fixture_same_bits(copy, event, bytes);
}

static void check_put_on_shell(double *event, const double *exact) {
  CHECK_OK(sk_put_on_shell(plan, event, &error));
  CHECK(stays(plan, event));
  for (int i = 0; i < WIDTH; i++)
    CHECK_NEAR(event[i], exact[i], 2e-5 * (exact[0] + exact[4]));
  CHECK_CLOSE(invariant_mass(event, 2, 2), invariant_mass(exact, 2, 2), 1e-3);
}

static void printed_events_pass_also_when_soft_or_boosted(void) {
  const double energies[] = {346.000001, 1500, 1e5}, rapidities[] = {0, 0.5, 4, 12};
  sk_batch *batch = fixture_batch(plan, EVENTS);
  CHECK_OK(sk_batch_random(batch, SK_HOST, 1, 0, &error));
  for (size_t i = 0; i < LENGTH(energies); i++) {
    CHECK_OK(sk_batch_rambo(batch, SK_HOST, energies[i], &error));
    for (size_t n = 0; n < EVENTS * LENGTH(rapidities); n++) {
      double event[WIDTH], exact[WIDTH];
      CHECK_OK(sk_batch_read(batch, SK_MOMENTA, n % EVENTS, 1, event, &error));
      boost(event, 1 + (int)(n % 3), rapidities[n / EVENTS]);
      CHECK_OK(sk_check_momenta(plan, event, &error));
      CHECK(stays(plan, event));
      memcpy(exact, event, sizeof exact);
      print_and_read(event, WIDTH);
      CHECK_OK(sk_check_momenta(plan, event, &error));
      check_put_on_shell(event, exact);
    }
  }
  sk_batch_destroy(batch);
}

static void madgraphs_events_stay_as_they_are(void) {
  glob_t found;
  CHECK(glob("tests/reference/me/e[dp]*.txt", 0, NULL, &found) == 0);
  for (size_t k = 0; k < found.gl_pathc; k++) {
    char *name = strrchr(found.gl_pathv[k], '/') + 1;
    name[strcspn(name, ".")] = '\0';
    const ReferenceTable table = table_read(name);
    if (table.legs > 6)
      continue; /* planning would take most of this test's time */
    sk_plan *own = table_plan(&table, "ref", NULL);
    for (int row = 0; row < table.rows; row++)
      CHECK_MESSAGE(stays(own, table.momenta + 4 * table.legs * row), "%s, row %d", name, row);
    sk_plan_destroy(own);
  }
  globfree(&found);
}

/* These are the hard cases. Longitudinal bosons magnify rounding errors by (E / m)^4, and just
 * above a threshold the beams' six digits do not determine the products' speed. */
static void rounded_events_keep_their_values(void) {
  static const struct {
    const char *process;
    double sqrts;
  } cases[] = {{"w+ w- > w+ w-", 1e4},   {"z z > w+ w-", 3e4},
               {"e+ e- > w+ w- z", 1e4}, {"e+ e- > w+ w-", 160.8385},
               {"t > b e+ ve", 173},     {"e+ e- > w+ w-, w+ > e+ ve, w- > d u~", 500}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    sk_plan *own = fixture_plan(cases[k].process, OPTIONS("backend=ref"));
    for (uint64_t number = 0; number < 20; number++) {
      double event[4 * MAX_LEGS], exact, value;
      CHECK_OK(sk_rambo(own, cases[k].sqrts, 1, number, 1, event, NULL, &error));
      CHECK_OK(sk_evaluate(own, 1, event, &exact, &error));
      print_and_read(event, 4 * sk_plan_describe(own)->legs);
      CHECK_OK(sk_put_on_shell(own, event, &error));
      CHECK_OK(sk_evaluate(own, 1, event, &value, &error));
      CHECK_CLOSE(value, exact, 3e-4);
    }
    sk_plan_destroy(own);
  }
}

/* When both beams are boosted almost along one diagonal, six digits do not determine the angle
 * between them. */
static void an_event_that_its_digits_do_not_tell_is_refused(void) {
  double *event = fixture_momenta(plan, 1), before[WIDTH];
  boost(event, 1, 10);
  for (double *p = event; p < event + WIDTH; p += 4) {
    const double x = p[1], z = p[3];
    p[1] = 0.6 * x - 0.8 * z;
    p[3] = 0.8 * x + 0.6 * z;
  }
  print_and_read(event, WIDTH);
  memcpy(before, event, sizeof before);
  CHECK_FAILS(sk_put_on_shell(plan, event, &error), SK_ERROR_KINEMATICS, "need more digits");
  CHECK(fixture_same_bits(event, before, sizeof before));
  free(event);
}

static sk_status check_scaled(int first, int count, double factor) {
  double *event = fixture_momenta(plan, 1);
  for (int i = first; i < first + count; i++)
    event[i] *= factor;
  const sk_status status = sk_check_momenta(plan, event, &error);
  CHECK(sk_put_on_shell(plan, event, NULL) == status);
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
  RUN(madgraphs_events_stay_as_they_are);
  RUN(rounded_events_keep_their_values);
  RUN(an_event_that_its_digits_do_not_tell_is_refused);
  RUN(faults_are_named);
  sk_plan_destroy(plan);
}
