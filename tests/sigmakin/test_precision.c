/* The errors and the range of the precisions that use float. */
#include "precision_checks.h"
#include "tables.h"

#include <float.h>

static const char *const with_both_types[] = {"precision=mixed", "precision=float-currents"};

static sk_error error;

static void errors_keep_their_bounds(void) {
  check_precisions("e+ e- > mu+ mu-", 1500, 2000000);
  check_precisions("g g > t t~ g g", 1500, 20000);
}

static void floats_stay_in_range_at_low_and_high_energy(void) {
  check_precisions("g g > t t~ g g g", 400, 300);
  check_precisions("g g > t t~ g g g", 1e5, 300);
  check_precisions("g g > t t~", 346.001, 1000);
  check_precisions("g g > t t~", 1e5, 1000);
}

static double first_value(const char *backend, const char *precision, double sqrts) {
  sk_plan *plan = fixture_plan("g g > t t~ g g g", OPTIONS(backend, precision));
  double momenta[7 * 4], value;
  CHECK_OK(sk_rambo(plan, sqrts, 1, 0, 1, momenta, NULL, &error));
  CHECK_OK(sk_evaluate(plan, 1, momenta, &value, &error));
  sk_plan_destroy(plan);
  return value;
}

/* Near threshold the gluons are soft, and |M|^2 is large. Momenta in float cannot describe such
 * events. */
static void momenta_in_double_reach_the_threshold(void) {
  const double expected = first_value("backend=cpu", "precision=double", 346.001);
  for (size_t k = 0; k < LENGTH(with_both_types); k++)
    CHECK_CLOSE(first_value("backend=cpu", with_both_types[k], 346.001), expected, 2e-6);
}

static void a_value_below_the_range_is_not_a_zero(void) {
  const double sqrts = 1e11, expected = first_value("backend=cpu", "precision=double", sqrts);
  CHECK(expected > 0 && expected < FLT_TRUE_MIN);
  CHECK(isnan(first_value("backend=cpu", "precision=float", sqrts)));
  for (size_t k = 0; k < LENGTH(with_both_types); k++) {
    CHECK(isnan(first_value("backend=cpu", with_both_types[k], sqrts)));
    CHECK(isnan(first_value("backend=ref", with_both_types[k], sqrts)));
  }
}

/* RAMBO computes in double, so a float's momenta are only rounded. */
static void phase_space_in_float_is_off_by_one_rounding(void) {
  enum { EVENTS = 100000, WIDTH = 6 * 4 };
  sk_plan *plan = fixture_plan("g g > t t~ g g", OPTIONS("precision=float"));
  double *exact = fixture_numbers((size_t)EVENTS * WIDTH);
  CHECK_OK(sk_rambo(plan, 1500, 1, 0, EVENTS, exact, NULL, &error));
  sk_batch *batch = fixture_batch(plan, EVENTS);
  CHECK_OK(sk_batch_random(batch, SK_HOST, 1, 0, &error));
  CHECK_OK(sk_batch_rambo(batch, SK_HOST, 1500, &error));
  double *rounded = fixture_read(batch, SK_MOMENTA, EVENTS, WIDTH);
  for (int k = 0; k < EVENTS * WIDTH; k++)
    CHECK(rounded[k] == (float)exact[k]);
  free(exact);
  free(rounded);
  sk_batch_destroy(batch);
  sk_plan_destroy(plan);
}

static void check_table(const char *name, const char *const *options) {
  const ReferenceTable table = table_read(name);
  sk_plan *plan = fixture_plan(table.process, options);
  double values[MAX_ROWS], worst = 0;
  CHECK_OK(sk_evaluate(plan, (size_t)table.rows, table.momenta, values, &error));
  for (int row = 0; row < table.rows; row++) {
    CHECK_CLOSE(values[row], table.values[row], fixture_tolerance(plan, 0));
    worst = fmax(worst, fabs(values[row] / table.values[row] - 1));
  }
  CHECK_MESSAGE(worst > 1e-9, "%s is as good as double", name);
  sk_plan_destroy(plan);
}

static void both_types_work_without_assembly(void) {
#ifdef __x86_64__
  const char *const plain = "arch=sse2";
#else
  const char *const plain = "arch=neon";
#endif
  for (size_t k = 0; k < LENGTH(with_both_types); k++) {
    check_table("gg_ttx", OPTIONS(with_both_types[k], plain, "schedule=fused"));
    check_table("gg_ttxg", OPTIONS(with_both_types[k], plain, "schedule=staged"));
    check_table("gg_ttxg", OPTIONS(with_both_types[k], "backend=ref"));
    check_table("gg_ggg", OPTIONS(with_both_types[k], "backend=ref"));
  }
}

static void guarded_redoes_what_floats_spoil(void) {
  check_guarded("backend=cpu");
}

int main(void) {
  RUN(guarded_redoes_what_floats_spoil);
  RUN(errors_keep_their_bounds);
  RUN(floats_stay_in_range_at_low_and_high_energy);
  RUN(momenta_in_double_reach_the_threshold);
  RUN(a_value_below_the_range_is_not_a_zero);
  RUN(phase_space_in_float_is_off_by_one_rounding);
  RUN(both_types_work_without_assembly);
  return 0;
}
