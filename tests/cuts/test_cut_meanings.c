/* Every cut keeps the same points as its plain definition, on every width of vector, and no point
 * that it keeps lies outside the bounds that the channels draw in. */
#include "backend/host/instruction_set.h"
#include "cuts/apply.h"
#include "cuts/rules.h"
#include "fixture.h"
#include "models.h"
#include "phasespace/backends/host_sampler.h"
#include "phasespace/bounds.h"
#include "phasespace/graph.h"
#include "plain_cuts.h"

static const double BOOST = 0.4, MOST_ENERGY = 1000;

static sk_error error;
static unsigned short seed[3] = {4, 5, 6};

static const char *const processes[] = {"g g > g g u u~ g",
                                        "u u~ > b b~ a a g",
                                        "u u~ > e+ e- ta+ ta- g a",
                                        "u d~ > e+ ve b b~ g",
                                        "u u~ > ve ve~ mu+ mu-",
                                        "g g > t t~ g g",
                                        "g g > t t~ t t~",
                                        "u u~ > z z g, z > e+ e-, z > d d~",
                                        "u u~ > e+ e- g",
                                        "u u~ > g g",
                                        "u u~ > t t~ g",
                                        "u u~ > g g h",
                                        "u u~ > ve ve~"};

typedef struct {
  NamedCuts named;
  Process process;
  Sampler sampler;
  PlainEvent event;
} Trial;

static void start(Trial *trial, const char *process, const char *settings, unsigned radiating) {
  memset(trial, 0, sizeof *trial);
  char words[512], *rest = NULL;
  snprintf(words, sizeof words, "%s", settings);
  for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
    CHECK_OK(cuts_set(&trial->named, word, &error));
  CHECK_OK(process_parse(sm(), process, &trial->process, &error));
  const Parameters parameters = parameters_default(sm());
  Sampler *sampler = &trial->sampler;
  sampler->legs = trial->process.legs;
  sampler->s = squared(MOST_ENERGY);
  cuts_apply(&trial->named, &trial->process, &parameters, radiating, &sampler->cuts, &(CutSet){0});
  trial->event = (PlainEvent){.named = &trial->named,
                              .count = sampler->legs,
                              .has_density = {radiating & 1, radiating & 2}};
  for (int k = 0; k < sampler->legs; k++) {
    PlainLeg *leg = &trial->event.leg[k];
    leg->mass = sampler->mass[k] = particle_mass(trial->process.particle[k], &parameters);
    leg->pdg = process_particle(&trial->process, k)->pdg;
    leg->kind = plain_kind(leg->pdg, (int)cuts_modifier(&trial->named, MODIFIER_JET_FLAVOUR));
    leg->is_coloured = abs(leg->pdg) <= 6 || leg->pdg == 21;
    leg->is_spared = trial->named.spares_decays &&
                     process_stage_of(&trial->process, 1U << k, false) > CORE_STAGE;
  }
}

static bool passes_plainly(Trial *trial, const Momentum *p) {
  for (int k = 0; k < trial->event.count; k++) {
    PlainLeg *leg = &trial->event.leg[k];
    leg->p = (Vector){p[k].e, p[k].x, p[k].y, p[k].z};
    leg->pt = hypot(p[k].x, p[k].y);
    leg->y = k < 2 ? 0 : atanh(p[k].z / p[k].e) + BOOST;
    leg->phi = atan2(p[k].y, p[k].x);
  }
  return plain_cuts_pass(&trial->event);
}

/* Returns how many of the points pass. */
static int compare(const char *process, const char *settings, unsigned radiating, int points) {
  static Trial trial;
  start(&trial, process, settings, radiating);
  const Sampler *sampler = &trial.sampler;
  const int outgoing = sampler->legs - 2;
  MassBounds bounds;
  const bool has_room = mass_bounds_find(sampler, &bounds);
  double threshold = 50;
  for (int k = 2; k < sampler->legs; k++)
    threshold += sampler->mass[k];
  int passed = 0;
  for (int point = 0; point < points; point++) {
    Momentum p[MAX_LEGS] = {{0}};
    const double s = squared(threshold + (MOST_ENERGY - threshold) * erand48(seed));
    incoming_legs(sampler->mass, s, p);
    draw_flat(sampler->mass + 2, outgoing, s, (Series){.seed = (u64)nrand48(seed)}, 0, p + 2);
    const bool passes = passes_plainly(&trial, p);
    CHECK_MESSAGE(
        passes == (has_room && passes_cuts(&sampler->cuts, sampler->mass, p, sampler->legs, BOOST)),
        "%s with %s and beams %u: point %d should %s", process, settings, radiating, point,
        passes ? "pass" : "fail");
    passed += passes;
    for (unsigned set = 1; set < 1U << outgoing && passes; set++) {
      const Momentum sum = summed_momentum(set << 2, p, sampler->legs);
      CHECK_MESSAGE(invariant(sum) >= bounds.least[set] - 1e-6 &&
                        invariant(sum) <= bounds.most[set] + 1e-6 &&
                        hypot(sum.x, sum.y) >= bounds.least_pt[set],
                    "%s with %s: a point is out of the bounds of set %u", process, settings, set);
    }
  }
  return passed;
}

/* A value at which the cut keeps some points and rejects others. */
static void spell_telling(int cut, double factor, char *setting, size_t bytes) {
  const char *name = cut_name(cut);
  double value = 100;
  if (strstr(name, "eta"))
    value = strstr(name, "min") ? 0.4 : 1.3;
  else if (strncmp(name, "dr", 2) == 0)
    value = strstr(name, "max") ? 2.8 : 1.2;
  else if (strcmp(name, "mxx_min_pdg") == 0 || strcmp(name, "dsqrt_shat") == 0)
    value = 400;
  else if (cut >= CUT_COUNT && name[0] == 'e')
    value = 250;
  else if (strstr(name, "ht") || name[0] == 'm')
    value = 160;
  else if (!strstr(name, "max") || strchr(name, '4'))
    value = 40;
  snprintf(setting, bytes, cut < CUT_COUNT ? "%s=%g " : "%s={6:%g} ", name, factor * value);
}

static void each_cut_alone_is_as_defined(void) {
  enum { POINTS = 40 };
  for (int cut = 0; cut < ALL_CUTS; cut++) {
    if (cut == cut_find("bwcutoff"))
      continue;
    char setting[64];
    spell_telling(cut, 1, setting, sizeof setting);
    bool tells = false;
    for (size_t k = 0; k < LENGTH(processes); k++)
      tells |= compare(processes[k], setting, 3, POINTS) % POINTS != 0;
    CHECK_MESSAGE(tells, "%s keeps all points or none", setting);
  }
}

static void modifiers_are_as_defined(void) {
  enum { POINTS = 150 };
  static const char *const settings[] = {
      "ptgmin=10 r0gamma=1.5 pta=300 draj=3",
      "ptgmin=10 r0gamma=2 xn=-0.5 epsgamma=3 isoem=False",
      "ptgmin=10 r0gamma=2 xn=0 epsgamma=0.7",
      "ptgmin=10 r0gamma=1 epsgamma=0",
      "cutuse=1 ptj1min=200 ptj2min=150 ptj3max=20 ptj4max=15",
      "cutuse=1 ptj1min=200 ptj2max=60",
      "mmjj=150 mmjjmax=60 mmll=200 mmllmax=100",
      "mmll=105 mmllmax=400 mmnl=200",
      "mxx_min_pdg={6:380,12:100} mxx_only_part_antipart={6:True}",
      "mxx_min_pdg={6:380,23:300} mxx_only_part_antipart={'default':True}",
      "maxjetflavor=5 ptj=40 ptb=900 htjmin=200",
      "maxjetflavor=0 ptj=30 ptb=60",
      "maxjetflavor=6 ptj=30 ptj1min=150",
      "cut_decays=False ptl=900 ptj=20 drjj=1 ptj2min=50 ptl1min=60 pt_min_pdg={11:900}",
      "cut_decays=False ktdurham=50",
      "cut_decays=False ptlund=50",
      "ptj=50 deltaeta=1.5 xetamin=0.3"};
  for (size_t number = 0; number < LENGTH(settings); number++) {
    bool tells = false;
    for (size_t k = 0; k < LENGTH(processes); k++)
      tells |= compare(processes[k], settings[number], 3, POINTS) % POINTS != 0;
    CHECK_MESSAGE(tells, "%s keeps all points or none", settings[number]);
  }
}

static void merging_scales_are_as_defined_for_any_beams(void) {
  static const char *const settings[] = {"ktdurham=30 dparameter=1.5",
                                         "ktdurham=80",
                                         "ptlund=15",
                                         "ptlund=40",
                                         "ptlund=100",
                                         "ptlund=30 ktdurham=40 pdgs_for_merging_cut=21,5"};
  for (unsigned radiating = 0; radiating < 4; radiating++)
    for (size_t number = 0; number < LENGTH(settings); number++)
      for (size_t k = 0; k < LENGTH(processes); k++)
        compare(processes[k], settings[number], radiating, 100);
}

static void cuts_together_are_as_defined(void) {
  int passed = 0;
  for (int round = 0; round < 800; round++) {
    char settings[512] = "";
    for (int k = 0; k < 4; k++) {
      const int cut = (int)(nrand48(seed) % ALL_CUTS);
      if (cut != cut_find("bwcutoff"))
        spell_telling(cut, 0.5 + erand48(seed), settings + strlen(settings), 64);
    }
    passed += compare(processes[(size_t)round % LENGTH(processes)], settings, 3, 20);
  }
  CHECK(passed > 2500 && passed < 13000);
}

/* With every cut on at once, the lists of ranges and windows are as long as they can be. */
static void all_cuts_fit_at_once(void) {
  static const char *const crowded[] = {"g g > g g g g g g", "u u~ > e+ e- e+ e- e+ e-"};
  const Parameters parameters = parameters_default(sm());
  for (size_t k = 0; k < LENGTH(crowded); k++) {
    NamedCuts named = {0};
    for (int cut = 0; cut < CUT_COUNT; cut++)
      named.value[cut] = cut_rules[cut].side == MOST ? 1000 : 1;
    for (int cut = 0; cut < CUT_COUNT; cut++)
      if (strncmp(cut_name(cut), k ? "ptj" : "ptl", 3) == 0 ||
          strstr(cut_name(cut), k ? "ht" : "mmnl"))
        named.value[cut] = 0;
    Process process;
    CHECK_OK(process_parse(sm(), crowded[k], &process, &error));
    Cuts cuts;
    cuts_apply(&named, &process, &parameters, 3, &cuts, &(CutSet){0});
    CHECK(!cuts.rejects_all && cuts.range_count > 40 && cuts.range_count <= MOST_RANGES);
    CHECK(cuts.window_count > 9 && cuts.window_count <= MOST_WINDOWS);
  }
}

static void every_width_of_vector_keeps_the_same_trials(void) {
  enum { TRIALS = 2048 };
  static Trial trial;
  start(&trial, "u u~ > b b~ a e+ e- g",
        "ptgmin=5 r0gamma=1 ptlund=5 ktdurham=5 ihtmin=100 ptl2max=150 ea=10 drblmax=6 etalmin=0.1 "
        "mmbb=60 mmbbmax=40 ptllmin=20 maxjetflavor=5 deltaeta=0.5",
        3);
  Sampler *sampler = &trial.sampler;
  sampler->term_count = 1;
  Arena arena = {0};
  const SamplerTables tables = {sampler, channels_build(&arena, sampler, NULL, 0, NULL), NULL};
  static double momenta[4 * MAX_LEGS * TRIALS], frames[FRAME_NUMBERS * TRIALS];
  const Points points = {{momenta, 4 * MAX_LEGS, MOST_LANES, 8},
                         {frames, FRAME_NUMBERS, MOST_LANES, 8}};
  static u32 plain[TRIALS], wide[TRIALS];
  const u32 kept = host_sampler_64.draw(tables, (Series){0}, 0, TRIALS, points, plain);
  CHECK(kept > 20 && kept < TRIALS / 2);
  static const char *const names[] = {"", "avx2", "avx512"};
#ifdef __x86_64__
  const HostSampler *const widths[] = {&host_sampler_128, &host_sampler_256, &host_sampler_512};
#else
  const HostSampler *const widths[] = {&host_sampler_128};
#endif
  for (size_t k = 0; k < LENGTH(widths); k++) {
    const InstructionSet *set;
    if (k && (instruction_set_find(names[k], &set, NULL) != SK_OK || !set->runs_here()))
      continue;
    CHECK(widths[k]->draw(tables, (Series){0}, 0, TRIALS, points, wide) == kept);
    CHECK(memcmp(wide, plain, kept * sizeof *plain) == 0);
  }
  arena_clear(&arena);
}

int main(void) {
  RUN(each_cut_alone_is_as_defined);
  RUN(modifiers_are_as_defined);
  RUN(merging_scales_are_as_defined_for_any_beams);
  RUN(cuts_together_are_as_defined);
  RUN(all_cuts_fit_at_once);
  RUN(every_width_of_vector_keeps_the_same_trials);
  return 0;
}
