/* Checks histories and their scales against MadEvent's, and against formulas. */
#include "cluster/draw.h"
#include "cluster/scales.h"
#include "cluster/shortcuts.h"
#include "harness.h"
#include "models.h"

static sk_error error;
static Arena arena;

static const ClusterSettings hadrons = {.jet_flavours = 4, .resonance_range = 15};
static const ClusterSettings leptons = {
    .jet_flavours = 4, .resonance_range = 15, .has_fixed_energy = true};
static const ClusterSettings mlm = {.mlm = true,
                                    .density_ratios = true,
                                    .parton_flavours = 5,
                                    .xqcut = 20,
                                    .jet_flavours = 4,
                                    .resonance_range = 15};

static DiagramSet *set_of(const char *process, const ClusterSettings *settings) {
  const Parameters parameters = parameters_default(sm());
  Request *request = NEW(&arena, Request, 1);
  request->zeros = parameters_zeros(&parameters);
  CHECK_OK(process_parse(sm(), process, &request->process, &error));
  int count;
  const Diagram *diagrams = diagrams_list(&arena, request, &count);
  DiagramSet *set =
      diagram_set_create(&arena, &request->process, &parameters, settings, diagrams, count);
  jets_count(set);
  return set;
}

/* The outgoing momenta must add up to zero. */
static DiagramPoint point_of(const DiagramSet *set, const double (*outgoing)[3]) {
  DiagramPoint point = {.alpha_s = 0.118};
  for (int leg = 2; leg < set->process->legs; leg++) {
    const double *own = outgoing[leg - 2];
    memcpy(point.momenta[leg] + 1, own, 3 * sizeof *own);
    point.momenta[leg][0] = hypot(hypot(own[0], own[1]), hypot(own[2], set->mass[leg]));
    point.momenta[0][0] += point.momenta[leg][0] / 2;
  }
  point.momenta[1][0] = point.momenta[0][3] = point.momenta[0][0];
  point.momenta[1][3] = -point.momenta[0][0];
  return point;
}

static bool scales_of(const DiagramSet *set, int diagram, const double (*outgoing)[3],
                      HistoryScales *scales) {
  const DiagramPoint point = point_of(set, outgoing);
  History history;
  Jets jets;
  jets_cluster(set, diagram, point.momenta, &history, &jets);
  return history_scales(set->settings, &history, &jets, &(GivenScales){.factor = 1}, scales);
}

typedef struct {
  int beam, pdg;
  double share, scale;
} ListedDensity;

typedef struct {
  const char *process;
  double outgoing[4][3];
  double renormalisation, shower, jets[2], emissions[2];
  ListedDensity densities[3]; /* those after each beam's first */
} MergedEvent;

/* From a run of MadEvent 3.5.7 with ickkw=1 and xqcut=20. */
static const MergedEvent events[] = {
    {"u g > e+ e- g u",
     {{83.0715414, 14.0458509, 113.757099},
      {-9.0466141, 42.6108238, 128.063079},
      {-13.3425731, 29.4416696, -568.480529},
      {-60.6823542, -86.0983444, 326.660351}},
     139.8631,
     139.8631,
     {32.32393, 100.4732},
     {32.32393, 100.4732},
     {{1, 21, 0.0425845, 100.4732}, {1, -2, 0.00669132, 139.8631}}},
    {"d~ g > e+ e- g d~",
     {{75.3267947, -34.2835147, -26.042964},
      {-16.9432988, 24.3221296, 60.1500859},
      {-17.3962219, -16.0976033, -25.3087217},
      {-40.987274, 26.0589884, -8.79840019}},
     237.8541,
     237.8541,
     {34.15546, 0},
     {34.15546},
     {{0}}},
    {"g d > e+ e- g d",
     {{-69.6525612, -0.346363705, -113.385325},
      {10.1874487, -24.822856, -0.956894844},
      {27.6865332, 16.5214318, 88.9503751},
      {31.7785793, 8.6477879, 25.3918448}},
     180.8107,
     180.8107,
     {32.24131, 0},
     {32.24131},
     {{0, 21, 0.360979, 180.8107}}},
    {"g g > e+ e- d d~",
     {{1.54737213, -66.0762251, 46.3878129},
      {-10.6487262, 65.8230276, -22.8800706},
      {-6.98186888, 21.9052085, 63.2442211},
      {16.0832229, -21.6520109, -86.7519634}},
     151.4594,
     151.4594,
     {22.99097, 26.47428},
     {22.99097, 26.47428},
     {{0, -1, 0.564985, 151.4594}, {1, 1, 0.411226, 151.4594}}},
    {"d~ g > e+ e- g d~",
     {{51.6193794, 13.3640782, 52.0205702},
      {-32.21473, -22.4380734, 30.7955632},
      {-11.9994504, -36.0440794, -19.0401157},
      {-7.40519898, 45.1180746, -63.7760177}},
     93.43837,
     93.43837,
     {37.98898, 23.98567},
     {37.98898, 23.98567},
     {{1, 1, 0.135474, 93.43837}}},
};

static bool is_close(double actual, double expected) {
  return fabs(actual - expected) <= 2e-5 * expected;
}

static bool has_densities(const Process *process, const HistoryScales *scales,
                          const ListedDensity *listed) {
  const Particle *particles = process->model->particles;
  for (int beam = 0; beam < 2; beam++)
    for (int k = 0; k < scales->step_count[beam]; k++, listed++) {
      const DensityStep *step = &scales->steps[beam][k];
      const int id = step->leg == NO_LEAD ? step->particle : process->particle[step->leg];
      if (listed->beam != beam ||
          listed->pdg != particles[step->conjugate ? particles[id].antiparticle : id].pdg ||
          !is_close(step->share_before, listed->share) || !is_close(step->to, listed->scale))
        return false;
    }
  return listed->pdg == 0;
}

static bool is_event(const DiagramSet *set, int diagram, const MergedEvent *event) {
  HistoryScales own = {0};
  bool agrees = scales_of(set, diagram, event->outgoing, &own) &&
                is_close(own.renormalisation, event->renormalisation) &&
                is_close(fmax(own.factorisation[0], own.factorisation[1]), event->shower);
  for (int k = 0; k < 2; k++)
    agrees &= is_close(own.jet_scale[4 + k], event->jets[k]) &&
              is_close(own.emissions[k], event->emissions[k]);
  return agrees && has_densities(set->process, &own, event->densities);
}

/* An event file does not say which diagram an event was credited to. */
static void some_diagram_gives_madevents_scales(void) {
  int others = 0;
  for (const MergedEvent *event = events; event < events + LENGTH(events); event++) {
    const DiagramSet *set = set_of(event->process, &mlm);
    int matches = 0;
    for (int diagram = 0; diagram < set->count; diagram++)
      matches += is_event(set, diagram, event);
    CHECK_MESSAGE(matches > 0, "no diagram of %s fits", event->process);
    others += set->count - matches;
  }
  CHECK(others > 0);
}

static const double pair[2][3] = {{30, 40, -120}, {-30, -40, 120}};

static void formulas_agree_with_histories(void) {
  const struct {
    const char *process;
    const ClusterSettings *settings;
    ScaleFormula formula;
  } cases[] = {{"g g > t t~", &hadrons, FORMULA_TRANSVERSE_MASS},
               {"u u~ > t t~", &hadrons, FORMULA_TRANSVERSE_MASS},
               {"u g > u g", &hadrons, FORMULA_TRANSVERSE_MASS},
               {"u u~ > w+ w-", &hadrons, FORMULA_TRANSVERSE_MASS},
               {"e- u > e- u", &hadrons, FORMULA_TRANSVERSE_MASS},
               {"u u~ > e+ e-", &hadrons, FORMULA_ENERGY},
               {"e+ e- > z h", &leptons, FORMULA_ENERGY},
               {"u u~ > t t~ QED=2", &hadrons, FORMULA_NONE},
               {"u g > z u", &hadrons, FORMULA_NONE},
               {"e+ e- > w+ w-", &leptons, FORMULA_NONE}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    const DiagramSet *set = set_of(cases[k].process, cases[k].settings);
    CHECK_MESSAGE(clustered_formula(set) == cases[k].formula, "%s", cases[k].process);
    const double expected = cases[k].formula == FORMULA_ENERGY
                                ? 2 * point_of(set, pair).momenta[0][0]
                                : hypot(50, set->mass[2]);
    for (int diagram = 0; diagram < set->count && cases[k].formula; diagram++) {
      HistoryScales scales;
      CHECK(scales_of(set, diagram, pair, &scales));
      CHECK_CLOSE(scales.renormalisation, expected, 2e-6);
      CHECK_CLOSE(scales.factorisation[0], expected, 2e-6);
      CHECK_CLOSE(scales.factorisation[1], expected, 2e-6);
    }
  }
}

static void a_colourless_exchange_gives_each_beam_its_own_scale(void) {
  const DiagramSet *set = set_of("u d > u d h $$ w+ w- z QCD=0", &hadrons);
  const double outgoing[3][3] = {{30, 0, 900}, {0, 70, -800}, {-30, -70, -100}};
  HistoryScales scales;
  CHECK(scales_of(set, 0, outgoing, &scales));
  CHECK_CLOSE(fmin(scales.factorisation[0], scales.factorisation[1]), 30, 1e-9);
  CHECK(fmax(scales.factorisation[0], scales.factorisation[1]) > 50);
  CHECK_CLOSE(scales.renormalisation, sqrt(scales.factorisation[0] * scales.factorisation[1]),
              1e-12);
  CHECK(draw_strategy(set) == 2);
  CHECK(draw_strategy(set_of("u u~ > e+ e- QCD=0", &hadrons)) == 1);
  CHECK(draw_strategy(set_of("g g > t t~", &hadrons)) == 1);
}

static void xqcut_bounds_the_distance_of_two_jets(void) {
  const DiagramSet *set = set_of("u u~ > z g g", &mlm);
  for (int apart = 4; apart <= 24; apart += 20) {
    const double outgoing[3][3] = {{-200, 0, 0}, {100, apart, 0}, {100, -apart, 0}};
    for (int diagram = 0; diagram < set->count; diagram++) {
      HistoryScales scales;
      CHECK(scales_of(set, diagram, outgoing, &scales) == (apart > 10));
    }
  }
}

static void only_some_histories_depend_on_the_diagram(void) {
  CHECK(!history_depends_on_diagram(&arena, set_of("g g > t t~ g g", &hadrons)));
  CHECK(!history_depends_on_diagram(&arena, set_of("g g > t t~ g, t > b w+", &hadrons)));
  CHECK(history_depends_on_diagram(&arena, set_of("u g > z u", &hadrons)));
  CHECK(history_depends_on_diagram(&arena, set_of("u u~ > e+ e- g", &hadrons)));
}

static void a_larger_vertex_is_divided(void) {
  const DiagramSet *whole = set_of("g g > g g g", &hadrons);
  const Parameters parameters = parameters_default(sm());
  DiagramSet *set = diagram_set_create(&arena, whole->process, &parameters, &hadrons, NULL, 0);
  CHECK(set->count == 1 && set->trees->lines[0].legs == 0xc && set->trees->lines[1].legs == 0x1c);
  jets_count(set);
  HistoryScales scales;
  CHECK(
      scales_of(set, 0, (const double[][3]){{30, 0, 90}, {0, 70, -80}, {-30, -70, -10}}, &scales));
  const double energy = hypot(30, 90) + hypot(70, 80);
  CHECK_CLOSE(scales.renormalisation, sqrt(hypot(30, 70) * sqrt(energy * energy - 100)), 1e-12);
}

/* For any number of draws, a diagram's mean share must be its chance. */
static void evenly_spaced_draws_follow_the_chances(void) {
  enum { DIAGRAMS = 5, STEPS = 1000 };
  const double chances[DIAGRAMS] = {0.004, 0, 1.5, 0.496, 0};
  const DiagramSet set = {.count = DIAGRAMS};
  for (int count = 1; count < 1000; count *= 7) {
    double means[DIAGRAMS] = {0}, share;
    for (int step = 0, diagram; step < STEPS; step++) {
      DiagramDraws draws = {{chances, 1, 2}, count, .uniform = (step + 0.5) / STEPS};
      while (draws_next(&set, &draws, &diagram, &share))
        means[diagram] += share / STEPS;
    }
    for (int k = 0; k < DIAGRAMS; k++)
      CHECK(chances[k] > 0 ? fabs(means[k] - chances[k] / 2) < 0.6 / STEPS / count : means[k] == 0);
  }
}

int main(void) {
  RUN(some_diagram_gives_madevents_scales);
  RUN(formulas_agree_with_histories);
  RUN(a_colourless_exchange_gives_each_beam_its_own_scale);
  RUN(xqcut_bounds_the_distance_of_two_jets);
  RUN(only_some_histories_depend_on_the_diagram);
  RUN(a_larger_vertex_is_divided);
  RUN(evenly_spaced_draws_follow_the_chances);
  arena_clear(&arena);
}
