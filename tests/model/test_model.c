/* The model is a value: a second one, with a heavy vector, goes through the same code beside the
 * Standard Model. The builder refuses a faulty description. */
#include "collision/create.h"
#include "fixture.h"
#include "generate/files/checkpoint_round.h"
#include "model/standard_model.h"
#include "models.h"
#include "reweight/ratios.h"
#include "support/compose.h"

static sk_error error;

static sk_status try_plan(const Model *model, const char *process, const char *const *list,
                          sk_plan **plan) {
  Options options;
  TRY(options_parse_among(model, list, &options, &error));
  return plan_create(process, &options, plan, &error);
}

/* At 1500 GeV, with a cosine of 0.8. */
static double value_of(const Model *model, const char *process, const char *const *list) {
  static const double momenta[] = {750, 0,   0, 750, 750, 0,    0, -750,
                                   750, 450, 0, 600, 750, -450, 0, -600};
  sk_plan *plan;
  double value;
  CHECK_OK(try_plan(model, process, list, &plan));
  CHECK_OK(sk_evaluate(plan, 1, momenta, &value, &error));
  sk_plan_destroy(plan);
  return value;
}

/* The squared coupling of a vector with the zp's mass and width, times s over its denominator. */
static double squared_exchange(double photon, double zp) {
  const double s = 1500.0 * 1500, offset = s - 1e6, spread = 1000 * 20;
  const double scale = zp * s / (offset * offset + spread * spread);
  return pow(4 * M_PI, 2) * (pow(photon + scale * offset, 2) + pow(scale * spread, 2));
}

static void a_new_vector_has_its_own_order_and_interferes(void) {
  const double angles = 1 + 0.8 * 0.8, alpha = 1 / 132.507;
  const char *const *const backends[] = {OPTIONS("backend=ref"), OPTIONS("backend=cpu")};
  for (size_t k = 0; k < LENGTH(backends); k++) {
    const Model *model = sm_with_zp();
    CHECK_CLOSE(value_of(model, "e+ e- > mu+ mu- QED=0", backends[k]),
                angles * squared_exchange(0, 0.01), 1e-12);
    CHECK_CLOSE(value_of(model, "e+ e- > mu+ mu- / z NP=2", backends[k]),
                angles * squared_exchange(alpha, 0.01), 1e-12);
    /* Its order weighs more, and so the default leaves it out. */
    CHECK_CLOSE(value_of(model, "e+ e- > mu+ mu-", backends[k]),
                value_of(sm(), "e+ e- > mu+ mu-", backends[k]), 1e-14);
  }
  CHECK_CLOSE(value_of(sm_with_zp(), "e+ e- > mu+ mu- NP==2", OPTIONS("aZp=0.02")),
              angles * squared_exchange(0, 0.02), 1e-12);
}

static void each_model_knows_only_its_own_names(void) {
  sk_plan *plan;
  CHECK_FAILS(try_plan(sm(), "e+ e- > zp a", NULL, &plan), SK_ERROR_PROCESS, "unknown particle");
  CHECK_FAILS(try_plan(sm(), "e+ e- > z a NP=1", NULL, &plan), SK_ERROR_PROCESS,
              "(known: QCD QED WEIGHTED)");
  CHECK_FAILS(try_plan(sm(), "e+ e- > z a", OPTIONS("MZp=1"), &plan), SK_ERROR_ARGUMENT, "MZp");
  CHECK_FAILS(try_plan(sm_with_zp(), "u u~ > zp a NP=1 QED=0", NULL, &plan), SK_ERROR_PROCESS,
              "no tree diagram in the model with a zp");
  CHECK(sm()->digest != sm_with_zp()->digest);
}

static void print_card(Text *text, const void *parameters) {
  card_print(text, parameters);
}

static void its_card_reads_back_and_is_foreign_to_the_standard_model(void) {
  Parameters parameters = parameters_default(sm_with_zp());
  CHECK_OK(parameters_set(&parameters, "c79", 2.5, &error));
  CHECK_OK(parameters_set(&parameters, "MZp", 750, &error));
  char *text;
  CHECK_OK(compose(print_card, &parameters, &text, &error));
  const Path path = fixture_file("zp.dat", text);
  free(text);
  static Card card;
  CHECK_OK(card_read(sm_with_zp(), path.text, &card, &error));
  CHECK(card.warning_count == 0 && card.extra_count == 0);
  for (ParameterId id = 0; id < sm_with_zp()->parameter_count; id++)
    CHECK(card.parameters.value[id] == parameters.value[id]);
  CHECK_OK(card_read(sm(), path.text, &card, &error));
  CHECK(card.extra_count == 2);
}

static void a_collision_integrates_it_and_lists_its_resonance(void) {
  sk_collision *collision;
  CHECK_OK(collision_create(sm_with_zp(), "e+ e- > zp, zp > l+ l-",
                            OPTIONS("backend=ref", "sqrts=1500"), false, &collision, &error));
  const Path output = fixture_path("zp.lhe"), plot = fixture_path("zp.svg");
  sk_generate_job job = {
      .size = sizeof job, .events = 100, .output = output.text, .plot = plot.text};
  CHECK_OK(sk_generate(collision, &job, &error));
  const double one_flavour = squared_exchange(0, 0.01) / (12 * M_PI * 1500 * 1500) * 3.893793721e8;
  CHECK_NEAR(job.sigma_pb, 2 * one_flavour, 4 * job.error_pb);
  sk_collision_destroy(collision);
  Bytes file;
  CHECK(file_read(output.text, 1 << 20, &file));
  const char *const wanted[] = {"import model sm_zp\n", "\n 9000  2  1  2", "Block ZP"};
  for (size_t k = 0; k < LENGTH(wanted); k++)
    CHECK_MESSAGE(memmem(file.data, file.size, wanted[k], strlen(wanted[k])), "%s", wanted[k]);
  free(file.data);
}

static void describe_with_other_conventions(ModelBuilder *builder) {
  standard_model_inputs(builder);
  standard_model_rest(builder);
  builder->orders.at[1].name = "EW";
  const Particle scalar = {"x", 1000022, .colours = 1, .mass = -1, .width = -1, .yukawa_mass = -1};
  builder_add_particle(builder, scalar, "x~");
}

static void a_checkpoint_keeps_long_pdg_codes(void) {
  const Model *model;
  CHECK_OK(model_build(describe_with_other_conventions, NULL, &model, &error));
  Round *round = calloc(1, sizeof *round + sizeof(Event));
  CHECK(round);
  round->count = 1;
  const Event event = {.leg_count = 4,
                       .resonance_count = 1,
                       .legs = {{.pdg = 11}, {.pdg = -11}, {.pdg = 1000022}, {.pdg = -1000022}},
                       .resonances = {{.pdg = 1000022}}};
  round->events[0] = event;
  unsigned char bytes[sizeof(Round) + sizeof(Event)];
  const Bytes packed = {bytes, round_pack(model, round, bytes)};
  round->events[0] = (Event){0};
  CHECK(round_unpack(model, packed, round));
  for (int leg = 0; leg < event.leg_count; leg++)
    CHECK(round->events[0].legs[leg].pdg == event.legs[leg].pdg);
  CHECK(round->events[0].resonances[0].pdg == 1000022);
  CHECK(!round_unpack(sm(), packed, round));
  free(round);
  model_release(model);
}

static void a_banner_may_name_an_order_ew(void) {
  const Model *models[2] = {sm()};
  CHECK_OK(model_build(describe_with_other_conventions, NULL, &models[1], &error));
  Arena arena = {0};
  for (size_t k = 0; k < LENGTH(models); k++) {
    ProcessLine line;
    CHECK_OK(
        process_line_read(&arena, models[k], &(Labels){0}, "u u~ > t t~ EW=2", 1, &line, &error));
    CHECK(line.syntax.reactions[0].order[1].most == 2);
  }
  arena_clear(&arena);
  model_release(models[1]);
}

static void count_peak_warning(const char *text, void *count) {
  *(int *)count += strstr(text, "much of the peak") != NULL;
}

/* Two events of e+ e- > mu+ mu- list different resonances, whose peaks the new card both moves. */
static void each_moved_peak_has_its_own_warning(void) {
  const Model *model = sm_with_zp();
  static Card cards[2];
  cards[0].parameters = cards[1].parameters = parameters_default(model);
  CHECK_OK(parameters_set(&cards[1].parameters, "MZp", 2000, &error));
  CHECK_OK(parameters_set(&cards[1].parameters, "MT", 200, &error));
  Arena arena = {0};
  int warnings = 0;
  const sk_reweight_job job = {.warning = count_peak_warning, .context = &warnings};
  Listener listener = {.job = &job, .arena = &arena};
  RatioTask task = {.file = "", .listener = &listener};
  task.card_set = (CardSet){.arena = &arena, .model = model, .cards = cards, .card_count = 2};
  CHECK_OK(options_parse_among(model, OPTIONS("backend=ref"), &task.card_set.options, &error));
  /* Their numbers differ by a multiple of 32, so that a bit mask would confuse them. */
  const int zp = model_find_particle(model, "zp", 2), top = model_find_particle(model, "t", 1);
  CHECK((zp - top) % 32 == 0);
  const int resonances[] = {model->particles[top].pdg, model->particles[zp].pdg};
  LheBlock block = {0};
  for (size_t k = 0; k < LENGTH(resonances); k++) {
    const LheParticle lines[] = {{-11, LHE_INCOMING, -1, {500, 0, 0, 500}, 0, ANY_HELICITY},
                                 {11, LHE_INCOMING, -1, {500, 0, 0, -500}, 0, ANY_HELICITY},
                                 {resonances[k], LHE_RESONANCE, 0, {1000}, 1000, ANY_HELICITY},
                                 {-13, LHE_OUTGOING, 2, {500, 300, 0, 400}, 0, ANY_HELICITY},
                                 {13, LHE_OUTGOING, 2, {500, -300, 0, -400}, 0, ANY_HELICITY}};
    PUSH(&arena, block.events, (LheEvent){.first = block.particles.count, .count = LENGTH(lines)});
    for (size_t line = 0; line < LENGTH(lines); line++)
      PUSH(&arena, block.particles, lines[line]);
  }
  CHECK_OK(c_locale_enter(&listener.locale, &error));
  Ratios *ratios = ratios_create(&task, NULL);
  const double *values;
  CHECK_OK(ratios_compute(ratios, &block, &values, &error));
  CHECK(warnings == 2);
  ratios_destroy(ratios);
  c_locale_leave(&listener.locale);
  arena_clear(&arena);
}

static int fault;

static void describe_with_a_fault(ModelBuilder *builder) {
  static char names[MAX_PARAMETERS][8];
  standard_model_inputs(builder);
  if (fault == 8)
    builder_add_input(builder, (Parameter){"keyless", .place = {.block = "ALPHA"}});
  standard_model_rest(builder);
  const Particle scalar = {"x", 9000, .colours = 1, .mass = -1, .width = -1, .yukawa_mass = -1};
  const int h = builder_particle(builder, "h"), w = builder_particle(builder, "w+");
  const VertexColour none = colour_of_string(COLOUR_GENERAL, "");
  if (fault == 0)
    builder_add_derived(builder, (Parameter){.name = "x"}, "2 * (MZ + unknown)");
  if (fault == 1)
    builder_add_derived(builder, (Parameter){.name = "x */ y"}, "1");
  if (fault == 2)
    builder_add_input(builder, (Parameter){"late", .place = {"ZP", 1, {1}}});
  if (fault == 3)
    builder_add_vertex(builder,
                       (Vertex){3, {w, w, h}, .colour = none, .coupling = factor_fraction(1, 1)});
  if (fault == 7)
    builder_add_particle(builder, (Particle){.name = "z", .pdg = 9000}, NULL);
  for (int k = 0; k < MAX_MODEL_LABELS && fault == 9; k++)
    builder_add_label(builder, "v", false, (const char *[]){"z", NULL});
  for (int k = 0; k < MAX_PARAMETERS && fault >= 4 && fault <= 6; k++) {
    snprintf(names[k], sizeof names[k], "x%d", k);
    Particle particle = scalar;
    particle.name = names[k];
    particle.pdg += k;
    if (fault == 4)
      builder_add_particle(builder, particle, NULL);
    else if (fault == 5 || k < FACTOR_PARAMETERS)
      builder_add_derived(builder, (Parameter){.name = names[k]}, "-1");
    if (fault == 6 && k < FACTOR_PARAMETERS) {
      const Factor coupling = factor_with(factor_fraction(1, 1), builder->parameters.count - 1, 1);
      builder_add_vertex(builder, (Vertex){3, {h, h, h}, .colour = none, .coupling = coupling});
    }
  }
}

static void a_faulty_description_is_refused(void) {
  static const char *const causes[] = {"the parameter unknown is unknown",
                                       "cannot have the name",
                                       "follows a derived",
                                       "does not conserve",
                                       "more than 256 particles",
                                       "more than 1024 parameters",
                                       "couplings of one diagram",
                                       "the name z",
                                       "no place in a card",
                                       "more than 32 labels"};
  for (fault = 0; fault < (int)LENGTH(causes); fault++) {
    const Model *model;
    CHECK_FAILS(model_build(describe_with_a_fault, NULL, &model, &error),
                fault < 4 || fault == 7 || fault == 8 ? SK_ERROR_ARGUMENT : SK_ERROR_LIMIT,
                causes[fault]);
  }
}

int main(void) {
  RUN(a_new_vector_has_its_own_order_and_interferes);
  RUN(each_model_knows_only_its_own_names);
  RUN(its_card_reads_back_and_is_foreign_to_the_standard_model);
  RUN(a_collision_integrates_it_and_lists_its_resonance);
  RUN(a_checkpoint_keeps_long_pdg_codes);
  RUN(a_banner_may_name_an_order_ew);
  RUN(each_moved_peak_has_its_own_warning);
  RUN(a_faulty_description_is_refused);
  return 0;
}
