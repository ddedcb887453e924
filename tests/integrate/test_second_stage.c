/* Checks that two stages give the exact weight's cross section and events. */
#include "collisions.h"
#include "generate/generator.h"
#include "harness.h"
#include "integrate/adapt.h"
#include "integrate/survey.h"
#include "toy_pdf.h"
#include "xsec_checks.h"

static sk_error error;

static Team team = {.last = &(LastReport){0}};

/* The provisional scale is made a poor one, which the second stage must correct. */
static Estimate integrate_in_two_stages(sk_collision *collision, u64 seed, double accuracy) {
  Integrator integrator;
  CHECK_OK(integrator_start(&integrator, collision, &team, seed, false, &error));
  for (int k = 0; k < integrator.count; k++) {
    CHECK(integrator.stages[k].reweighs);
    integrator.integrands[k].sampler.scale = SCALE_SQRT_S;
  }
  CHECK_OK(adapt_channels(&integrator, (Goal){accuracy, 0}, &error));
  CHECK_OK(survey_weights(&integrator, (Goal){accuracy, 0}, NULL, &error));
  const Estimate estimate = integrator_estimate(&integrator);
  integrator_destroy(&integrator);
  return estimate;
}

/* In these processes the clustered scale is the largest transverse mass. The second has several
 * powers of alpha_s. */
static void the_provisional_scale_leaves_no_trace(void) {
  const char *const cases[][2] = {
      {"u u~ > z g", "toy sqrts=1000 cut=ptj=20 cut=etaj=5 scale-factor=0.1"},
      {"u c > u c QED=2", "toy sqrts=2000 xqcut=100 scale-factor=0.1"}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    const sk_xsec_job plain = xsec_of("scale=max-mt", cases[k][0], cases[k][1], 0.005);
    const sk_xsec_job poor = xsec_of("scale=sqrts", cases[k][0], cases[k][1], 0.01);
    sk_collision *collision = collisions_make(cases[k][0], cases[k][1]);
    const Estimate exact = integrate_in_two_stages(collision, 5, 0.005);
    const double allowed = 3.5 * hypot(plain.error_pb, sqrt(exact.variance));
    CHECK_NEAR(exact.sigma, plain.sigma_pb, allowed);
    CHECK(fabs(poor.sigma_pb - plain.sigma_pb) > 3 * allowed);
    collision_destroy(collision);
  }
}

/* A gluon is always radiated, so xqcut alone removes what ptj would. A quark after an s-channel is
 * not, and one beside a photon's propagator needs a cut of its own. */
static void xqcut_alone_keeps_jets_finite(void) {
  const char *merged = "toy sqrts=13000 merging=mlm xqcut=20", *loose = "auto-ptj-mjj=off";
  const sk_xsec_job gluon[] = {xsec_of("", "u u~ > z g", merged, 0.004),
                               xsec_of(loose, "u u~ > z g", merged, 0.004)};
  CHECK_NEAR(gluon[1].sigma_pb, gluon[0].sigma_pb,
             3.5 * hypot(gluon[0].error_pb, gluon[1].error_pb));
  const sk_xsec_job quark[] = {xsec_of("", "u g > z u", merged, 0.002),
                               xsec_of(loose, "u g > z u", merged, 0.002)};
  CHECK(quark[1].sigma_pb > quark[0].sigma_pb + 4 * hypot(quark[0].error_pb, quark[1].error_pb));
  CHECK(quark[1].sigma_pb < 1.3 * quark[0].sigma_pb);
  sk_collision *collision;
  CHECK_FAILS(collisions_try("u c > z u c QCD=0", "toy sqrts=13000 xqcut=20 auto-ptj-mjj=off",
                             &collision, &error),
              SK_ERROR_PROCESS, "diverges");
}

static void the_error_is_the_spread_of_seeds(void) {
  enum { SEEDS = 24 };
  sk_collision *collision = collisions_make("u g > z u", "toy sqrts=13000 merging=mlm xqcut=20");
  double sum = 0, squares = 0, variance = 0;
  for (int seed = 0; seed < SEEDS; seed++) {
    const Estimate own = integrate_in_two_stages(collision, (u64)seed, 0.1);
    sum += own.sigma;
    squares += own.sigma * own.sigma;
    variance += own.variance / SEEDS;
  }
  CHECK_CLOSE(sqrt((squares - sum * sum / SEEDS) / (SEEDS - 1)), sqrt(variance), 0.4);
  collision_destroy(collision);
}

static void a_formula_needs_no_second_stage(void) {
  const char *const cases[][2] = {{"g g > t t~", "toy sqrts=13000"},
                                  {"u u~ > e+ e-", "toy sqrts=13000 cut=mmll=50 merging=mlm"},
                                  {"e+ e- > w+ w-", "sqrts=500"}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    sk_collision *collision = collisions_make(cases[k][0], cases[k][1]);
    Integrator integrator;
    CHECK_OK(integrator_start(&integrator, collision, &team, 1, true, &error));
    CHECK_MESSAGE(!integrator.stages->reweighs && !integrator.stages->diagrams, "%s", cases[k][0]);
    integrator_destroy(&integrator);
    collision_destroy(collision);
  }
}

static void soft_points_are_dropped_only_on_request(void) {
  const char *process = "u u~ > e+ e-", *beams = "toy sqrts=100 cut=mmll=1.5";
  const sk_xsec_job all = xsec_of("scale=clustered", process, beams, 0.01);
  const sk_xsec_job kept = xsec_of("least-factorisation-scale=2", process, beams, 0.01);
  const sk_xsec_job cut = xsec_of("cut=mmll=2", process, "toy sqrts=100", 0.01);
  CHECK_NEAR(kept.sigma_pb, cut.sigma_pb, 3.5 * hypot(kept.error_pb, cut.error_pb));
  CHECK(all.sigma_pb > 1.2 * kept.sigma_pb);
}

/* ---- Events */

typedef struct {
  void (*check)(const Event *event, int *marked);
  int events, marked;
} Marks;

static sk_status take_round(void *context, Bytes made, sk_error *unused) {
  (void)unused;
  const Round *round = made.data;
  Marks *tally = context;
  for (uint64_t k = 0; k < round->count; k++, tally->events++)
    tally->check(&round->events[k], &tally->marked);
  return SK_OK;
}

/* Returns the share of the events that `check` marks. */
static double generate(const char *process, const char *options, int events,
                       void (*check)(const Event *, int *)) {
  sk_collision *collision = collisions_make(process, options);
  Generator *generator;
  const GeneratorRequest request = {7, (uint64_t)events, 0};
  CHECK_OK(generator_create(collision, &team, request, &generator, &error));
  Marks tally = {.check = check};
  for (uint64_t round = 0; tally.events < events; round++)
    CHECK_OK(generator_run(generator, round, 1, (RoundSink){NULL, take_round, &tally}, &error));
  generator_destroy(generator);
  collision_destroy(collision);
  return (double)tally.marked / tally.events;
}

/* Marks the events whose jet is no radiation. */
static void check_merged(const Event *event, int *marked) {
  const EventLeg *z = &event->legs[2], *jet = &event->legs[3];
  const double pt = hypot(jet->momentum[1], jet->momentum[2]);
  const EventScales *scales = &event->scales;
  CHECK(z->merging_scale == 13000 && pt >= 20);
  CHECK_CLOSE(event->alpha_s, toy_pdf_alpha_s(scales->renormalisation), 0.01);
  for (int beam = 0; beam < 2; beam++) {
    CHECK(scales->densities[beam].pdg[0] == event->legs[beam].pdg);
    CHECK_CLOSE(scales->densities[beam].fraction[0], event->legs[beam].momentum[0] / 6500, 1e-9);
  }
  const bool radiated = jet->merging_scale < 13000;
  *marked += !radiated;
  CHECK(scales->emission_count == radiated && scales->strong_power == !radiated);
  if (!radiated)
    return;
  const DensityFactors *gluon = &scales->densities[event->legs[1].pdg == 21];
  CHECK_CLOSE(jet->merging_scale, pt, 2e-6);
  CHECK_CLOSE(event->scale, hypot(pt, z->mass), 2e-6);
  CHECK(gluon->count == 2 && gluon->pdg[1] == -jet->pdg);
  CHECK(gluon->scale[0] == jet->merging_scale && gluon->scale[1] == event->scale);
}

static void merged_events_have_their_scales(void) {
  const double share =
      generate("u g > z u", "toy sqrts=13000 merging=mlm xqcut=20", 500, check_merged);
  CHECK(share > 0.05 && share < 0.5);
}

/* Marks the events whose top quark has the colour of the first gluon, although it goes backwards.
 */
static void check_flow(const Event *event, int *marked) {
  const EventLeg *legs = event->legs;
  const double *top = legs[2].momentum, *other = legs[3].momentum;
  const bool forwards = top[3] / top[0] > other[3] / other[0];
  *marked += (legs[2].tags[0] == legs[0].tags[0]) != forwards;
}

/* Marks the events that list a Z. */
static void check_resonance(const Event *event, int *marked) {
  double sum[4];
  const double offset = fabs(event_sum(event, 0xc, sum) - 91.188);
  CHECK(event->resonance_count == 0 || (event->resonances->pdg == 23 && offset < 15 * 2.4415));
  *marked += event->resonance_count;
}

/* Far below its peak the Z's diagram has a small share, although the pair is within its range. */
static void colours_and_resonances_follow_the_diagram(void) {
  CHECK(generate("e+ e- > mu+ mu-", "sqrts=60", 200, check_resonance) == 1);
  const double listed =
      generate("e+ e- > mu+ mu-", "sqrts=60 flows=madevent", 2000, check_resonance);
  /* The ratio of the Z's square to the photon's is (gV^2 + gA^2)^2 |s / (s - MZ^2)|^2 = 0.0775. */
  CHECK_NEAR(listed, 0.0775 / 1.0775, 0.02);
  const double usual = generate("g g > t t~", "sqrts=1000", 3000, check_flow);
  const double by_diagram = generate("g g > t t~", "sqrts=1000 flows=madevent", 3000, check_flow);
  CHECK_MESSAGE(by_diagram > usual + 0.02, "%g and %g", by_diagram, usual);
}

int main(void) {
  CHECK_OK(team_start(&team, &error));
  RUN(the_provisional_scale_leaves_no_trace);
  RUN(xqcut_alone_keeps_jets_finite);
  RUN(the_error_is_the_spread_of_seeds);
  RUN(a_formula_needs_no_second_stage);
  RUN(soft_points_are_dropped_only_on_request);
  RUN(merged_events_have_their_scales);
  RUN(colours_and_resonances_follow_the_diagram);
}
