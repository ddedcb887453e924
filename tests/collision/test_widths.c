/* The default treatment of widths gives gauge-invariant cross sections. */
#include "models.h"
#include "process/widths.h"
#include "xsec_checks.h"

static const char CPU[] = "backend=cpu";
static const double W_TO_LEPTONS = 0.11111; /* with the default card's WW */

static sk_error error;

static void check_xsec(const char *process, const char *options, double expected, double within) {
  const sk_xsec_job job = xsec_of(CPU, process, options, within / 3);
  CHECK_MESSAGE(fabs(job.sigma_pb - expected) < within * expected + 2 * job.error_pb,
                "%s with %s gives %g pb, not %g", process, options, job.sigma_pb, expected);
}

/* Without any width, an amplitude is exactly gauge invariant. */
static double without_widths(const char *process, const char *options) {
  return xsec_of("backend=cpu WW=0 WZ=0 WH=0 WT=0", process, options, 2e-3).sigma_pb;
}

static void longitudinal_bosons_cancel(void) {
  check_xsec("z z > w+ w-", "sqrts=30000", 632, 5e-3);
  check_xsec("z z > w+ w-", "sqrts=30000 spacelike-widths=kept", 1081, 5e-3);
  const char *const timelike[] = {"w+ z > w+ z", "w+ w- > t t~"};
  for (size_t k = 0; k < LENGTH(timelike); k++)
    check_xsec(timelike[k], "sqrts=30000", without_widths(timelike[k], "sqrts=30000"), 1e-2);
}

static void almost_real_photons_cancel(void) {
  check_xsec("e+ e- > e+ ve w-", "sqrts=500 cut=etal=7", 2.34, 1e-2);
  check_xsec("e+ e- > e+ ve w-", "sqrts=500 Me=0.000511", 4.0, 1.5e-2);
  check_xsec("e+ e- > e+ ve w-, w- > u~ d", "sqrts=500 cut=etal=7", 2.34 * 3 * W_TO_LEPTONS, 2e-2);
}

/* A chain has the cross section of its core times the branching ratios, but for Gamma / M. */
static void chains_follow_their_cores(void) {
  check_xsec("z z > w+ w-, w- > e- ve~", "sqrts=30000", 632 * W_TO_LEPTONS, 2e-2);
  check_xsec("z z > w+ w-, w- > e- ve~", "sqrts=1500", 630 * W_TO_LEPTONS, 2e-2);
  check_xsec("w+ w- > t t~, t > b w+", "sqrts=3000", without_widths("w+ w- > t t~", "sqrts=3000"),
             2e-2);
}

static double value_at(const char *process, const char *rule) {
  sk_plan *plan;
  double value;
  CHECK_OK(
      sk_plan_create(process, OPTIONS("backend=ref", rule, "WW=1e-9", "WT=1e-9"), &plan, &error));
  double *momenta = fixture_momenta(plan, 1);
  CHECK_OK(sk_evaluate(plan, 1, momenta, &value, &error));
  free(momenta);
  sk_plan_destroy(plan);
  return value;
}

/* So they must, where no width breaks gauge invariance. */
static void photons_in_axial_gauge_change_nothing(void) {
  const char *const processes[] = {"e+ e- > e+ ve w- / z h", "e+ e- > e+ ve u~ d / z h",
                                   "u d~ > e+ ve mu+ mu- / z h", "e- mu- > e- mu- w+ e- ve~ / z h"};
  for (size_t k = 0; k < LENGTH(processes); k++) {
    Process process;
    Widths widths;
    const Parameters parameters = parameters_default(sm());
    CHECK_OK(process_parse(sm(), processes[k], &process, &error));
    CHECK_OK(widths_choose(WIDTHS_AUTO, &process, &parameters, &widths, &error));
    CHECK(widths.axial_photons);
    CHECK_CLOSE(value_at(processes[k], "spacelike-widths=auto"),
                value_at(processes[k], "spacelike-widths=kept"), 1e-9);
  }
}

static void the_treatment_is_described(void) {
  static const char *const cases[][3] = {
      {"z z > w+ w-", "sqrts=500", "WW zero, WH zero"},
      {"e+ e- > mu+ mu-", "sqrts=500", "WZ kept"},
      {"e+ e- > e+ e-", "sqrts=500 cut=ptl=10", "WZ only where resonant"},
      {"w+ w- > z z", "sqrts=500 MH=400", "WW zero, WH only where resonant"},
      {"e+ e- > w+ w- vm vm~", "sqrts=50000", "WZ factored, WW zero, WH zero"},
      {"e+ e- > w+ w-, w+ > mu+ vm", "sqrts=500", "pole approximation"},
      {"z z > w+ w-", "sqrts=500 spacelike-widths=zero", ""}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    sk_collision *collision = collisions_make(cases[k][0], cases[k][1]);
    const char *text = collision->info.widths;
    CHECK_MESSAGE(*cases[k][2] ? strstr(text, cases[k][2]) != NULL : !*text, "%s: %s", cases[k][0],
                  text);
    sk_collision_destroy(collision);
  }
}

static void a_plan_keeps_madgraphs_widths_and_its_resonances(void) {
  sk_plan *plan;
  CHECK_OK(sk_plan_create("w+ w- > z z", OPTIONS("backend=ref"), &plan, &error));
  CHECK(strcmp(plan->info.spacelike_widths, "kept") == 0);
  CHECK_OK(sk_plan_set_parameter(plan, "MH", 400, &error));
  sk_plan_destroy(plan);
  CHECK_OK(sk_plan_create("w+ w- > z z", OPTIONS("backend=ref", "spacelike-widths=auto"), &plan,
                          &error));
  CHECK_OK(sk_plan_set_parameter(plan, "MH", 130, &error));
  CHECK_FAILS(sk_plan_set_parameter(plan, "MH", 400, &error), SK_ERROR_ARGUMENT, "can resonate");
  sk_plan_destroy(plan);
}

int main(void) {
  RUN(longitudinal_bosons_cancel);
  RUN(almost_real_photons_cancel);
  RUN(chains_follow_their_cores);
  RUN(photons_in_axial_gauge_change_nothing);
  RUN(the_treatment_is_described);
  RUN(a_plan_keeps_madgraphs_widths_and_its_resonances);
  return 0;
}
