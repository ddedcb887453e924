/* Squared orders, polarised legs and conditions on s-channels. The tables named syntax_* compare
 * them with MadGraph, and these tests check that the parts add up to the whole. */
#include "fixture.h"
#include "models.h"
#include "process/process.h"

#include <math.h>

#define PARTS(...) OPTIONS(__VA_ARGS__)

enum { EVENTS = 4 };

static sk_error error;

static void add_values(const char *process, const char *schedule, const double *momenta,
                       double *sums) {
  sk_plan *plan = fixture_plan(process, OPTIONS("backend=ref", schedule));
  double values[EVENTS];
  CHECK_OK(sk_evaluate(plan, EVENTS, momenta, values, &error));
  for (int k = 0; k < EVENTS; k++)
    sums[k] += values[k];
  sk_plan_destroy(plan);
}

static void check_sum(const char *whole, double factor, const char *const *parts) {
  sk_plan *plan = fixture_plan(whole, OPTIONS("backend=ref"));
  double *momenta = fixture_momenta(plan, EVENTS);
  double expected[EVENTS] = {0}, fused[EVENTS] = {0}, staged[EVENTS] = {0};
  add_values(whole, "schedule=auto", momenta, expected);
  for (; *parts; parts++) {
    add_values(*parts, "schedule=fused", momenta, fused);
    add_values(*parts, "schedule=staged", momenta, staged);
  }
  for (int k = 0; k < EVENTS; k++)
    CHECK_MESSAGE(fabs(fused[k] / expected[k] - factor) < 1e-11 &&
                      fabs(staged[k] / expected[k] - factor) < 1e-11,
                  "the parts of %s add up to %g and %g of it", whole, fused[k] / expected[k],
                  staged[k] / expected[k]);
  free(momenta);
  sk_plan_destroy(plan);
}

static void squared_orders_add_up(void) {
  check_sum("u u > u u QED=2", 1,
            PARTS("u u > u u QED^2==0", "u u > u u QED^2==2", "u u > u u QED^2>2"));
  check_sum("g g > t t~ b b~ QED=2", 1,
            PARTS("g g > t t~ b b~ QED=2 QED^2<=2", "g g > t t~ b b~ QED=2 QED^2==4"));
  check_sum("u d > u d g QED=2", 1,
            PARTS("u d > u d g WEIGHTED^2<=8", "u d > u d g QED=2 QCD^2==2"));
}

static void helicities_add_up(void) {
  check_sum("e+ e- > z h", 1, PARTS("e+ e- > z{L} h", "e+ e- > z{0} h", "e+ e- > z{+1} h"));
  check_sum("u u~ > w+ w-", 1,
            PARTS("u u~ > w+{T} w-{T}", "u u~ > w+{0} w-{L0R}", "u u~ > w+{T} w-{0}"));
  check_sum("g g > t t~ g", 1, PARTS("g g > t{L} t~ g", "g g > t{R} t~ g"));
  /* A polarised beam is not averaged over. */
  check_sum("u u~ > t t~", 2, PARTS("u{L} u~ > t t~", "u{R} u~ > t t~"));
  check_sum("g g > t t~", 1, PARTS("g{T} g > t t~"));
  /* The current of two massless fermions has no part along its momentum. */
  check_sum("e+ e- > z h, z > mu+ mu-", 1, PARTS("e+ e- > z{L0R} h, z > mu+ mu-"));
}

static void s_channels_select_diagrams_in_their_direction(void) {
  check_sum("u d~ > e+ ve", 1, PARTS("u d~ > w+ > e+ ve"));
  check_sum("u d~ > e+ ve", 1, PARTS("u d~ > e+ ve $$ w-"));
  check_sum("e+ e- > mu+ mu- / a", 1, PARTS("e+ e- > z > mu+ mu-"));
  check_sum("e+ e- > z z, z > mu+ mu-, z > u u~", 1,
            PARTS("e+ e- > z z > mu+ mu- u u~ $$ mu+ mu- u u~"));
}

/* The rule auto may choose an axial gauge, which would change a part of the diagrams. */
static void a_part_of_the_diagrams_keeps_the_usual_gauge(void) {
  for (const char *const *process = PARTS("e+ e- > w+ > e- ve~ u d~", "e+ e- > e- ve~ u d~ $$ w-",
                                          "e+ e- > e- ve~ u d~ / u");
       *process; process++) {
    sk_plan *plan = fixture_plan(
        *process, OPTIONS("backend=ref", "WW=1e-6", "WZ=1e-6", "spacelike-widths=auto"));
    double *momenta = fixture_momenta(plan, EVENTS), chosen[EVENTS], usual[EVENTS];
    CHECK_OK(sk_evaluate(plan, EVENTS, momenta, chosen, &error));
    sk_plan_destroy(plan);
    plan = fixture_plan(*process, OPTIONS("backend=ref", "WW=1e-6", "WZ=1e-6"));
    CHECK_OK(sk_evaluate(plan, EVENTS, momenta, usual, &error));
    for (int k = 0; k < EVENTS; k++)
      CHECK_NEAR(chosen[k] / usual[k], 1, 1e-5);
    sk_plan_destroy(plan);
    free(momenta);
  }
}

static void the_spelling_reads_back(void) {
  static const char *const cases[][2] = {
      {"E+ E-{-1} > A|Z > T{+} T~", "e+ e-{L} > a | z > t{R} t~"},
      {"u u~>w+{L,R} w-{0} $ a $$ z QED^2=4", "u u~ > w+{T} w-{0} $$ z $ a QED^2<=4"},
      {"g g > t{l} t~, t > w+ > b e+ ve", "g g > t{L} t~, t > w+ > b e+ ve"}};
  for (size_t k = 0; k < sizeof cases / sizeof *cases; k++)
    for (int side = 0; side < 2; side++) {
      Process process;
      CHECK_OK(process_parse(sm(), cases[k][side], &process, &error));
      CHECK_MESSAGE(strcmp(process.text, cases[k][1]) == 0, "%s", process.text);
    }
}

static void faults_are_named(void) {
  static const char *const cases[][2] = {{"e+ e- > z h{0}", "no spin"},
                                         {"e+ e- > a{0} z", "helicity 0"},
                                         {"e+ e- > z{A} h", "a polarisation is"},
                                         {"e+ e- > z{0 h", "a polarisation is"},
                                         {"e+ e- > z{T} z{L}", "overlap"},
                                         {"g g > t t~, t{L} > b w+", "where the particle is made"},
                                         {"g g > t t~ QCD^2==4, t > b w+", "with decays"},
                                         {"u u~ > t t~ QED^3==2", "is written as"},
                                         {"u u~ > t t~ QED^2==2 QED^2<=4", "given twice"},
                                         {"u u~ > a | > t t~", "must stand here"},
                                         {"u u~ > t t~ QCD^2==2", "do not interfere"},
                                         {"u u~ > t t~ QCD^2==1", "no tree diagram"},
                                         {"u d~ > w- > e+ ve", "no tree diagram"},
                                         {"u{R} d~ > e+ ve", "vanishes for these helicities"}};
  for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
    sk_plan *plan;
    CHECK_FAILS(sk_plan_create(cases[k][0], OPTIONS("backend=ref"), &plan, &error),
                SK_ERROR_PROCESS, cases[k][1]);
  }
}

/* Returns the cross section, and adds its variance. */
static double cross_section(const char *process, double *variance) {
  sk_collision *collision;
  CHECK_OK(sk_collision_create(process, OPTIONS("sqrts=500", "cut=ptj=50"), &collision, &error));
  sk_xsec_job job = {.size = sizeof job, .accuracy = 2e-3};
  CHECK_OK(sk_xsec(collision, &job, &error));
  sk_collision_destroy(collision);
  *variance += job.error_pb * job.error_pb;
  return job.sigma_pb;
}

static void check_cross_sections(const char *whole, const char *first, const char *second) {
  double variance = 0;
  double difference = cross_section(whole, &variance);
  difference -= cross_section(first, &variance);
  difference -= cross_section(second, &variance);
  CHECK_MESSAGE(fabs(difference) < 4 * sqrt(variance), "%s: %g +- %g", whole, difference,
                sqrt(variance));
}

static void cross_sections_add_up(void) {
  check_cross_sections("u u~ > u u~ QED=2", "u u~ > u u~ QED^2<=2", "u u~ > u u~ QED^2==4");
  check_cross_sections("e+ e- > l+ l- / a", "e+ e- > l+ l-{L} / a", "e+ e- > l+ l-{R} / a");
  /* Mixed helicities of identical bosons count once. */
  double variance = 0, rest = cross_section("e+ e- > z z", &variance);
  for (const char *const *part =
           PARTS("e+ e- > z{T} z{T}", "e+ e- > z{T} z{0}", "e+ e- > z{0} z{0}");
       *part; part++)
    rest -= cross_section(*part, &variance);
  CHECK_NEAR(rest, 0, 4 * sqrt(variance));
  /* Of the three neutrinos, only that of the electron meets a W, which needs a left-handed beam. */
  variance = 0;
  rest = cross_section("e+ e-{L} > vl vl~ / z", &variance) / 2;
  rest -= cross_section("e+ e- > ve ve~ / z", &variance);
  CHECK_NEAR(rest, 0, 4 * sqrt(variance));
  sk_collision *collision;
  CHECK_FAILS(sk_collision_create("e+ e- > j{T} j", OPTIONS("sqrts=500"), &collision, &error),
              SK_ERROR_PROCESS, "overlap");
  CHECK_FAILS(
      sk_collision_create("e+ e-{R} > vl vl~ / z", OPTIONS("sqrts=500"), &collision, &error),
      SK_ERROR_PROCESS, "vanishes");
}

int main(void) {
  squared_orders_add_up();
  helicities_add_up();
  s_channels_select_diagrams_in_their_direction();
  a_part_of_the_diagrams_keeps_the_usual_gauge();
  the_spelling_reads_back();
  faults_are_named();
  cross_sections_add_up();
}
