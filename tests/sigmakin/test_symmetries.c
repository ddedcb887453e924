/* Checks physical identities that need no stored value, such as Lorentz and gauge invariance. */
#include "fixture.h"
#include "models.h"
#include "plan/plan.h"

enum { EVENTS = 6 };

#define NO_WIDTHS "WT=0", "WZ=0", "WW=0", "WH=0"

static const char *const processes[] = {"e+ e- > mu+ mu-", "g g > t t~",       "g g > t t~ g",
                                        "g g > t t~ g g",  "g g > t t~ g g g", "g g > g g g",
                                        "u u~ > u u~ g",   "u d~ > e+ ve a g", "e+ e- > w+ w- a",
                                        "g g > t t~ t t~", "a a > w+ w- z",    "g b > t w- h"};

static sk_error error;

static size_t momentum_count(const sk_plan *plan) {
  return EVENTS * (size_t)sk_plan_describe(plan)->legs;
}

/* A boost if `a` is 0, else a rotation. */
static void transform(double *p, int a, int b, double angle) {
  const double old_a = p[a];
  p[a] = a ? cos(angle) * old_a - sin(angle) * p[b] : cosh(angle) * old_a + sinh(angle) * p[b];
  p[b] = a ? sin(angle) * old_a + cos(angle) * p[b] : sinh(angle) * old_a + cosh(angle) * p[b];
}

static double largest_change(sk_plan *plan, double rapidity) {
  double *momenta = fixture_momenta(plan, EVENTS);
  double before[EVENTS], after[EVENTS];
  CHECK_OK(sk_evaluate(plan, EVENTS, momenta, before, &error));
  for (size_t k = 0; k < momentum_count(plan); k++) {
    transform(momenta + 4 * k, 1, 3, 2.1);
    transform(momenta + 4 * k, 0, 2, rapidity);
    transform(momenta + 4 * k, 1, 2, 0.4);
    transform(momenta + 4 * k, 0, 3, -rapidity / 2);
  }
  CHECK_OK(sk_evaluate(plan, EVENTS, momenta, after, &error));
  free(momenta);
  double largest = 0;
  for (int event = 0; event < EVENTS; event++) {
    CHECK(isnormal(before[event]) && isnormal(after[event]));
    largest = fmax(largest, fabs(after[event] / before[event] - 1));
  }
  return largest;
}

static void values_are_lorentz_invariant_at_zero_width(void) {
  for (size_t k = 0; k < LENGTH(processes); k++) {
    sk_plan *plan = fixture_plan(processes[k], OPTIONS("backend=ref", NO_WIDTHS));
    CHECK_NEAR(largest_change(plan, 1.2), 0, 1e-10);
    sk_plan_destroy(plan);
  }
}

/* Fixed widths break gauge invariance, and the polarisation vectors depend on the frame. So with
 * widths, a boost changes |M|^2 a little, but a rotation does not. */
static void widths_keep_rotations_but_not_boosts(void) {
  sk_plan *plan = fixture_plan("g g > t t~ g", OPTIONS("backend=cpu"));
  CHECK_NEAR(largest_change(plan, 0), 0, 1e-11);
  CHECK(largest_change(plan, 1.2) > 1e-7);
  sk_plan_destroy(plan);
}

/* Returns the largest fraction of |M|^2 that is left when k / E replaces the polarisations of
 * `leg`. The Ward identity says that it vanishes. */
static double gauge_share(const char *process, int leg, const char *const *list) {
  Options options;
  CHECK_OK(options_parse(list, &options, &error));
  double values[2][EVENTS];
  for (int gauge = 0; gauge < 2; gauge++) {
    sk_plan *plan;
    options.gauge_legs = (uint32_t)gauge << leg;
    CHECK_OK(plan_create(process, &options, &plan, &error));
    double *momenta = fixture_momenta(plan, EVENTS);
    CHECK_OK(sk_evaluate(plan, EVENTS, momenta, values[gauge], &error));
    free(momenta);
    sk_plan_destroy(plan);
  }
  double largest = 0;
  for (int event = 0; event < EVENTS; event++) {
    CHECK(isnormal(values[0][event]) && isfinite(values[1][event]));
    largest = fmax(largest, values[1][event] / values[0][event]);
  }
  return largest;
}

static void ward_identities_hold_at_zero_width(void) {
  for (size_t k = 0; k < LENGTH(processes); k++) {
    Process process;
    CHECK_OK(process_parse(sm(), processes[k], &process, &error));
    for (int leg = 0; leg < process.legs; leg++) {
      const char *name = process_leg_name(&process, leg);
      if (strcmp(name, "g") == 0 || strcmp(name, "a") == 0)
        CHECK_NEAR(gauge_share(processes[k], leg, OPTIONS("backend=ref", NO_WIDTHS)), 0, 1e-21);
    }
  }
  CHECK_NEAR(gauge_share("g g > t t~ g", 4, OPTIONS("backend=cpu", NO_WIDTHS)), 0, 1e-21);
  CHECK(gauge_share("g g > t t~ g", 4, OPTIONS("backend=ref")) > 1e-12);
}

static void check_exchange(const char *backend, const char *process, const char *exchanged, int a,
                           int b) {
  sk_plan *plans[2] = {fixture_plan(process, OPTIONS(backend)),
                       fixture_plan(exchanged, OPTIONS(backend))};
  const size_t legs = (size_t)sk_plan_describe(plans[0])->legs;
  double *momenta = fixture_momenta(plans[0], EVENTS);
  double before[EVENTS], after[EVENTS];
  CHECK_OK(sk_evaluate(plans[0], EVENTS, momenta, before, &error));
  for (size_t event = 0; event < EVENTS; event++)
    for (int mu = 0; mu < 4; mu++) {
      double *p = momenta + 4 * legs * event + mu;
      const double kept = p[4L * a];
      p[4L * a] = p[4L * b];
      p[4L * b] = kept;
    }
  CHECK_OK(sk_evaluate(plans[1], EVENTS, momenta, after, &error));
  for (int event = 0; event < EVENTS; event++)
    CHECK_CLOSE(after[event], before[event], 1e-11);
  free(momenta);
  sk_plan_destroy(plans[0]);
  sk_plan_destroy(plans[1]);
}

static void identical_particles_can_be_exchanged(void) {
  static const struct {
    const char *backend, *process;
    int a, b;
  } cases[] = {{"backend=cpu", "g g > t t~", 0, 1},       {"backend=cpu", "g g > t t~ g", 0, 1},
               {"backend=cpu", "g g > t t~ g g", 4, 5},   {"backend=cpu", "g g > t t~ g g g", 0, 1},
               {"backend=cpu", "g g > t t~ g g g", 4, 6}, {"backend=cpu", "g g > t t~ g g g", 5, 6},
               {"backend=ref", "u u > u u g", 2, 3},      {"backend=ref", "g g > t t~ t t~", 3, 5},
               {"backend=ref", "g g > g g g g", 2, 5},    {"backend=ref", "e+ e- > z h h", 3, 4}};
  for (size_t k = 0; k < LENGTH(cases); k++)
    check_exchange(cases[k].backend, cases[k].process, cases[k].process, cases[k].a, cases[k].b);
}

static void the_order_of_the_legs_does_not_matter(void) {
  check_exchange("backend=ref", "e+ e- > mu+ mu-", "e- e+ > mu+ mu-", 0, 1);
  check_exchange("backend=ref", "g g > t t~ g g", "g g > g t~ g t", 2, 5);
  check_exchange("backend=ref", "u u~ > u u~ g", "u u~ > u g u~", 3, 4);
}

static double first_value(const char *process, const char *const *options, double sqrts) {
  sk_plan *plan = fixture_plan(process, options);
  sk_batch *batch = fixture_batch(plan, 1);
  double value = 0;
  CHECK_OK(sk_batch_random(batch, SK_HOST, 1, 0, &error));
  CHECK_OK(sk_batch_rambo(batch, SK_HOST, sqrts, &error));
  CHECK_OK(sk_batch_evaluate(batch, &error));
  CHECK_OK(sk_batch_read(batch, SK_VALUES, 0, 1, &value, &error));
  sk_batch_destroy(batch);
  sk_plan_destroy(plan);
  return value;
}

/* The squared fractions of these couplings do not fit in 32 bits. */
static void high_powers_of_couplings_are_exact(void) {
  const char *const *ref = OPTIONS("backend=ref");
  CHECK_CLOSE(first_value("u u~ > a a a a a a", ref, 1500) /
                  first_value("d d~ > a a a a a a", ref, 1500),
              4096, 1e-12);
  CHECK(first_value("h h > h h h h h h", ref, 1500) > 0);
}

static void couplings_with_a_dimension_keep_float_in_range(void) {
  CHECK_CLOSE(first_value("h h > h h h h", OPTIONS("precision=float"), 1e5),
              first_value("h h > h h h h", OPTIONS("backend=ref"), 1e5), 1e-2);
}

int main(void) {
  RUN(high_powers_of_couplings_are_exact);
  RUN(couplings_with_a_dimension_keep_float_in_range);
  RUN(values_are_lorentz_invariant_at_zero_width);
  RUN(widths_keep_rotations_but_not_boosts);
  RUN(ward_identities_hold_at_zero_width);
  RUN(identical_particles_can_be_exchanged);
  RUN(the_order_of_the_legs_does_not_matter);
  return 0;
}
