/* Describes the Standard Model, under MadGraph's names and with its default values. Do not reorder
 * the parameters: sk_plan_parameter and the keys of tuning files list them in this order. */
#include "model/standard_model.h"

#include "model/complex_masses.h"
#include "support/error.h"

#include <stdatomic.h>

#define LENGTH(array) (int)(sizeof(array) / sizeof(array)[0])
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

#define COLOUR_NONE colour_of_string(COLOUR_GENERAL, "")

/* The conserved charges beside the electric one. With a unit CKM matrix, the number of quarks of
 * each generation is conserved too. */
enum {
  BARYONS = ELECTRIC_CHARGE + 1,
  ELECTRONS,
  MUONS,
  TAUS,
  FIRST_QUARKS,
  SECOND_QUARKS,
  THIRD_QUARKS
};

/* ---- Parameters */

// clang-format off
#define AT(block, key) {block, 1, {key}}
#define POSITIVE(word, value, block, key, ...) \
  {.name = (word), .default_value = (value), .place = AT(block, key), __VA_ARGS__}
#define OR_ZERO(word, value, block, key, ...) \
  POSITIVE(word, value, block, key, .may_vanish = true, .dimension = 1, __VA_ARGS__)
#define ANY_SIGN(word, key) \
  POSITIVE(word, 0, BLOCK_WOLFENSTEIN, key, .may_vanish = true, .may_be_negative = true, \
           .is_coupling = true)

static const Parameter inputs[] = {
    POSITIVE("aEWM1", 132.507,     "SMINPUTS", 1, .dimension = 0),
    POSITIVE("Gf",    1.16639e-5,  "SMINPUTS", 2, .dimension = -2),
    POSITIVE("aS",    0.118,       "SMINPUTS", 3, .dimension = 0),
    POSITIVE("MZ",    91.188,      "MASS",    23, .dimension = 1, .repeat = AT("SMINPUTS", 4)),
    POSITIVE("MH",    125,         "MASS",    25, .dimension = 1),
    OR_ZERO("MT",     173,         "MASS",     6, .repeat = AT("SMINPUTS", 6)),
    OR_ZERO("MB",     4.7,         "MASS",     5, .zero_if_missing = false),
    OR_ZERO("MC",     0,           "MASS",     4, .zero_if_missing = true),
    OR_ZERO("MTA",    1.777,       "MASS",    15, .repeat = AT("SMINPUTS", 7)),
    OR_ZERO("MM",     0,           "MASS",    13, .zero_if_missing = true),
    OR_ZERO("Me",     0,           "MASS",    11, .zero_if_missing = true),
    OR_ZERO("ymt",    173,         "YUKAWA",   6, .zero_if_missing = false),
    OR_ZERO("ymb",    4.7,         "YUKAWA",   5, .zero_if_missing = false),
    OR_ZERO("ymc",    0,           "YUKAWA",   4, .zero_if_missing = false),
    OR_ZERO("ymtau",  1.777,       "YUKAWA",  15, .zero_if_missing = false),
    OR_ZERO("ymm",    0,           "YUKAWA",  13, .zero_if_missing = false),
    OR_ZERO("yme",    0,           "YUKAWA",  11, .zero_if_missing = false),
    OR_ZERO("WT",     1.4915,      "DECAY",    6, .broad = true),
    OR_ZERO("WZ",     2.441404,    "DECAY",   23, .broad = true),
    OR_ZERO("WW",     2.0476,      "DECAY",   24, .broad = true),
    OR_ZERO("WH",     6.382339e-3, "DECAY",   25, .broad = false),
    OR_ZERO("WTau",   0,           "DECAY",   15, .zero_if_missing = true),
    ANY_SIGN("lamWS", 1),
    ANY_SIGN("AWS",   2),
    ANY_SIGN("rhoWS", 3),
    ANY_SIGN("etaWS", 4)};

static const struct {
  Parameter parameter;
  const char *formula;
} derived[] = {
    {{"alpha", .hidden = true}, "1 / aEWM1"},
    {{"mz2", .hidden = true},   "MZ * MZ"},
    {{"mw2", .hidden = true},   "mz2 / 2 + sqrt(mz2 * mz2 / 4 - pi * alpha * mz2 / (sqrt(2) * Gf))"},
    {{"sw2", .hidden = true},   "1 - mw2 / mz2"},
    {{"MW", .dimension = 1, .place = AT("MASS", 24)}, "sqrt(mw2)"},
    {{"aEW", .dimension = 0},   "alpha"},
    {{"gs", .dimension = 0},    "sqrt(4 * pi * aS)"},
    {{"ee", .dimension = 0},    "sqrt(4 * pi * alpha)"},
    {{"sw", .dimension = 0},    "sqrt(sw2)"},
    {{"cw", .dimension = 0},    "sqrt(1 - sw2)"},
    {{"vev", .dimension = 1},   "2 * MW * sw / ee"},
    {{"lam", .dimension = 0},   "(MH / vev) * (MH / vev) / 2"},
    /* The W coupling of fermions, and T3 - Q sw^2 of left-handed u, d and e. */
    {{"gw", .dimension = 0},    "ee / sqrt(2 * sw2)"},
    {{"zlu", .dimension = 0},   "1 / 2 - 2 * sw2 / 3"},
    {{"zld", .dimension = 0},   "-1 / 2 + sw2 / 3"},
    {{"zll", .dimension = 0},   "-1 / 2 + sw2"}};

/* ---- Particles */

typedef struct {
  const char *name, *anti_name;
  int pdg;
  Spin spin;
  int colours, charge; /* the charge in thirds */
  Role role;
  int number; /* the conserved number of its doublet, or 0 for a boson */
  const char *mass, *width, *yukawa_mass;
} ParticleRow;

static const ParticleRow bosons[] = {
    {"g",  NULL, 21, SPIN_VECTOR, 8, 0, ROLE_GLUON,  0, NULL, NULL, NULL},
    {"a",  NULL, 22, SPIN_VECTOR, 1, 0, ROLE_PHOTON, 0, NULL, NULL, NULL},
    {"z",  NULL, 23, SPIN_VECTOR, 1, 0, ROLE_OTHER,  0, "MZ", "WZ", NULL},
    {"w+", "w-", 24, SPIN_VECTOR, 1, 3, ROLE_OTHER,  0, "MW", "WW", NULL},
    {"h",  NULL, 25, SPIN_SCALAR, 1, 0, ROLE_OTHER,  0, "MH", "WH", NULL}};

/* The six weak doublets, each with its upper member first. */
static const ParticleRow fermions[] = {
    {"u",   "u~",   2, SPIN_COLUMN, 3,  2, ROLE_LIGHT_QUARK,    FIRST_QUARKS,  NULL,  NULL,   NULL},
    {"d",   "d~",   1, SPIN_COLUMN, 3, -1, ROLE_LIGHT_QUARK,    FIRST_QUARKS,  NULL,  NULL,   NULL},
    {"c",   "c~",   4, SPIN_COLUMN, 3,  2, ROLE_LIGHT_QUARK,    SECOND_QUARKS, "MC",  NULL,   "ymc"},
    {"s",   "s~",   3, SPIN_COLUMN, 3, -1, ROLE_LIGHT_QUARK,    SECOND_QUARKS, NULL,  NULL,   NULL},
    {"t",   "t~",   6, SPIN_COLUMN, 3,  2, ROLE_OTHER,          THIRD_QUARKS,  "MT",  "WT",   "ymt"},
    {"b",   "b~",   5, SPIN_COLUMN, 3, -1, ROLE_BOTTOM,         THIRD_QUARKS,  "MB",  NULL,   "ymb"},
    {"ve",  "ve~", 12, SPIN_COLUMN, 1,  0, ROLE_NEUTRINO,       ELECTRONS,     NULL,  NULL,   NULL},
    {"e-",  "e+",  11, SPIN_COLUMN, 1, -3, ROLE_CHARGED_LEPTON, ELECTRONS,     "Me",  NULL,   "yme"},
    {"vm",  "vm~", 14, SPIN_COLUMN, 1,  0, ROLE_NEUTRINO,       MUONS,         NULL,  NULL,   NULL},
    {"mu-", "mu+", 13, SPIN_COLUMN, 1, -3, ROLE_CHARGED_LEPTON, MUONS,         "MM",  NULL,   "ymm"},
    {"vt",  "vt~", 16, SPIN_COLUMN, 1,  0, ROLE_NEUTRINO,       TAUS,          NULL,  NULL,   NULL},
    {"ta-", "ta+", 15, SPIN_COLUMN, 1, -3, ROLE_CHARGED_LEPTON, TAUS,          "MTA", "WTau", "ymtau"}};
// clang-format on

_Static_assert(LENGTH(inputs) == STANDARD_INPUTS + MIXING_INPUTS, "the header counts the inputs");

static bool has_mixing(const ModelBuilder *builder) {
  return builder_find_parameter(builder, inputs[STANDARD_INPUTS].name) != PARAMETER_NONE;
}

/* Returns PARAMETER_NONE for a parameter that the model lacks, or that its restriction makes 0. */
static ParameterId unless_always_zero(const ModelBuilder *builder, const char *name) {
  const ParameterId id = builder_find_parameter(builder, name);
  return id != PARAMETER_NONE && builder->parameters.at[id].is_restricted ? PARAMETER_NONE : id;
}

static void add_particle(ModelBuilder *builder, const ParticleRow *row) {
  Particle particle = {.name = row->name,
                       .pdg = row->pdg,
                       .spin = row->spin,
                       .colours = row->colours,
                       .role = row->role,
                       .charges = {[ELECTRIC_CHARGE] = row->charge, [BARYONS] = row->colours == 3},
                       .family = row->colours == 3 ? BARYONS : row->number,
                       .mass = unless_always_zero(builder, row->mass),
                       .width = unless_always_zero(builder, row->width),
                       .yukawa_mass = builder_find_parameter(builder, row->yukawa_mass)};
  if (row->number && !(row->colours == 3 && has_mixing(builder)))
    particle.charges[row->number] = 1;
  builder_add_particle(builder, particle, row->anti_name);
}

static void add_particles(ModelBuilder *builder) {
  for (int k = 0; k < LENGTH(bosons); k++)
    add_particle(builder, &bosons[k]);
  for (int k = 0; k < LENGTH(fermions); k++)
    add_particle(builder, &fermions[k]);
  /* Mixing tells the generations of quarks apart. */
  static const char *const counterparts[][2] = {
      {"ve", "vm"}, {"e-", "mu-"}, {"u", "c"}, {"d", "s"}};
  for (int k = 0; k < (has_mixing(builder) ? 2 : LENGTH(counterparts)); k++)
    builder_pair(builder, builder_particle(builder, counterparts[k][0]),
                 builder_particle(builder, counterparts[k][1]));
  static const char *const hadrons_and_jets[] = {"p", "p~", "j"};
  for (int k = 0; k < LENGTH(hadrons_and_jets); k++)
    builder_add_label(builder, hadrons_and_jets[k], true,
                      NAMES("g", "u", "u~", "d", "d~", "c", "c~", "s", "s~"));
  builder_add_label(builder, "l+", false, NAMES("e+", "mu+"));
  builder_add_label(builder, "l-", false, NAMES("e-", "mu-"));
  builder_add_label(builder, "vl", false, NAMES("ve", "vm", "vt"));
  builder_add_label(builder, "vl~", false, NAMES("ve~", "vm~", "vt~"));
}

/* ---- Vertices */

/* A vertex of n fields has n - 2 couplings, which are all strong or all electroweak. */
static Vertex make_vertex(ModelBuilder *builder, const char *const *names, Lorentz lorentz,
                          VertexColour colour, Factor coupling) {
  Vertex vertex = {.lorentz = lorentz, .colour = colour, .coupling = coupling};
  for (; names[vertex.fields]; vertex.fields++)
    vertex.particle[vertex.fields] = builder_particle(builder, names[vertex.fields]);
  const bool strong = model_strong_power(builder->model, &coupling) > 0;
  vertex.orders =
      (VertexOrders){{strong ? STANDARD_QCD : STANDARD_QED}, {(int16_t)(vertex.fields - 2)}};
  return vertex;
}

static void add(ModelBuilder *builder, const char *const *names, Lorentz lorentz,
                VertexColour colour, Factor coupling) {
  builder_add_vertex(builder, make_vertex(builder, names, lorentz, colour, coupling));
}

static Factor times(ModelBuilder *builder, Factor factor, const char *parameter, int power) {
  return factor_with(factor, builder_parameter(builder, parameter), power);
}

static Factor single(ModelBuilder *builder, const char *parameter) {
  return times(builder, factor_fraction(1, 1), parameter, 1);
}

static Factor product(int numerator, int denominator, Factor a, Factor b) {
  return factor_scale(factor_multiply(a, b), numerator, denominator);
}

/* The SU(2) coupling, e / sw, times cw to a power. */
static Factor weak(ModelBuilder *builder, int cw_power) {
  return times(builder, times(builder, single(builder, "ee"), "sw", -1), "cw", cw_power);
}

static void add_gluons(ModelBuilder *b) {
  const Factor gs = single(b, "gs");
  add(b, NAMES("g", "g", "g"), LORENTZ_VVV, colour_of_string(COLOUR_CHAIN, "0120"),
      factor_scale(gs, 2, 3));
  add(b, NAMES("g", "g", "g", "g"), LORENTZ_VVVV, colour_of_string(COLOUR_CHAIN, "02130"),
      product(1, 1, gs, gs));
  add(b, NAMES("g", "g", "g", "g"), LORENTZ_VVVV, colour_of_string(COLOUR_CHAIN, "01230"),
      product(-1, 1, gs, gs));
}

static void add_weak_bosons(ModelBuilder *b) {
  const char *const neutral[] = {"a", "z"};
  const Factor coupling[] = {single(b, "ee"), weak(b, 1)};
  for (int i = 0; i < 2; i++) {
    add(b, NAMES("w+", "w-", neutral[i]), LORENTZ_VVV, COLOUR_NONE, coupling[i]);
    for (int j = 0; j < 2; j++) {
      const Factor both = factor_multiply(coupling[i], coupling[j]);
      add(b, NAMES("w+", neutral[i], "w-", neutral[j]), LORENTZ_VVVV, COLOUR_NONE, both);
      const Factor minus = factor_scale(both, -1, 1);
      add(b, NAMES("w+", "w-", neutral[i], neutral[j]), LORENTZ_VVVV, COLOUR_NONE, minus);
    }
  }
  const Factor g = weak(b, 0);
  add(b, NAMES("w+", "w+", "w-", "w-"), LORENTZ_VVVV, COLOUR_NONE, product(1, 2, g, g));
  add(b, NAMES("w+", "w-", "w+", "w-"), LORENTZ_VVVV, COLOUR_NONE, product(-1, 2, g, g));
}

static void add_higgs(ModelBuilder *b) {
  const Factor vev = single(b, "vev");
  const Factor ww = product(1, 4, weak(b, 0), weak(b, 0));
  const Factor zz = product(1, 8, weak(b, -1), weak(b, -1));
  const Factor hh = factor_scale(single(b, "lam"), -1, 4);
  add(b, NAMES("w+", "w-", "h"), LORENTZ_SCALARS, COLOUR_NONE, product(2, 1, ww, vev));
  add(b, NAMES("w+", "w-", "h", "h"), LORENTZ_SCALARS, COLOUR_NONE, ww);
  add(b, NAMES("z", "z", "h"), LORENTZ_SCALARS, COLOUR_NONE, product(2, 1, zz, vev));
  add(b, NAMES("z", "z", "h", "h"), LORENTZ_SCALARS, COLOUR_NONE, zz);
  add(b, NAMES("h", "h", "h"), LORENTZ_SCALARS, COLOUR_NONE, product(4, 1, hh, vev));
  add(b, NAMES("h", "h", "h", "h"), LORENTZ_SCALARS, COLOUR_NONE, hh);
}

/* Returns T3 - Q sw^2, to which the Z coupling of a left-handed fermion is proportional. */
static Factor left_z_charge(ModelBuilder *builder, const ParticleRow *fermion) {
  if (!fermion->charge)
    return factor_fraction(1, 2);
  return single(builder, fermion->colours == 1 ? "zll" : fermion->charge > 0 ? "zlu" : "zld");
}

/* Adds the vertices of one fermion. It turns into `partner`, the other member of its doublet, by
 * absorbing the boson `w`. */
static void add_fermion(ModelBuilder *b, const ParticleRow *fermion, const ParticleRow *partner,
                        const char *w) {
  const char *f = fermion->name, *bar = fermion->anti_name;
  const VertexColour line = colour_of_string(COLOUR_GENERAL, fermion->colours == 3 ? "01" : "");
  const Factor photon = factor_scale(single(b, "ee"), -fermion->charge, 3);
  const Factor left = product(-1, 1, weak(b, -1), left_z_charge(b, fermion));
  const Factor right = times(b, factor_scale(weak(b, -1), fermion->charge, 3), "sw", 2);
  const Factor charged = factor_scale(single(b, "gw"), -1, 1);
  add(b, NAMES(bar, f, "a"), LORENTZ_FFV, line, photon);
  add(b, NAMES(bar, f, "z"), LORENTZ_FFV_LEFT, line, left);
  add(b, NAMES(bar, f, "z"), LORENTZ_FFV_RIGHT, line, right);
  if (fermion->colours == 1 || !has_mixing(b))
    add(b, NAMES(partner->anti_name, f, w), LORENTZ_FFV_LEFT, line, charged);
  if (fermion->colours == 3)
    add(b, NAMES(bar, f, "g"), LORENTZ_FFV, colour_of_string(COLOUR_GENERAL, "021"),
        factor_scale(single(b, "gs"), -1, 1));
  if (unless_always_zero(b, fermion->yukawa_mass) != PARAMETER_NONE) {
    const Factor yukawa = times(b, single(b, fermion->yukawa_mass), "vev", -1);
    add(b, NAMES(bar, f, "h"), LORENTZ_SCALARS, line, factor_scale(yukawa, -1, 1));
  }
}

static Factor new_coupling(ModelBuilder *builder, const char *name, const char *formula) {
  return factor_with(factor_fraction(1, 1),
                     builder_add_coupling(builder, name, builder_formula(builder, formula)), 1);
}

/* Adds the W's couplings to quarks, with the CKM matrix in Wolfenstein's form. As in MadGraph, that
 * ends at the third power of lambda, and so is unitary only up to the fourth. */
static void add_mixing(ModelBuilder *b) {
  const Factor vud = new_coupling(b, "Vud", "1 - lamWS * lamWS / 2");
  const Factor vus = new_coupling(b, "Vus", "lamWS");
  const Factor vcb = new_coupling(b, "Vcb", "AWS * lamWS * lamWS");
  const Factor vub = new_coupling(b, "ReVub", "AWS * lamWS * lamWS * lamWS * rhoWS");
  const Factor vtd = new_coupling(b, "ReVtd", "AWS * lamWS * lamWS * lamWS * (1 - rhoWS)");
  const Factor phase = new_coupling(b, "ImVub", "-AWS * lamWS * lamWS * lamWS * etaWS");
  const Factor zero = factor_fraction(0, 1), one = factor_fraction(1, 1);
  /* The real and the imaginary part. Rows are u, c and t, and columns d, s and b. */
  const Factor matrix[2][3][3] = {
      {{vud, vus, vub}, {factor_scale(vus, -1, 1), vud, vcb}, {vtd, factor_scale(vcb, -1, 1), one}},
      {{zero, zero, phase}, {zero, zero, zero}, {phase, zero, zero}}};
  const VertexColour line = colour_of_string(COLOUR_GENERAL, "01");
  for (size_t row = 0; row < 3; row++)
    for (size_t column = 0; column < 3; column++)
      for (int part = 0; part < 2; part++) {
        const ParticleRow *up = &fermions[2 * row], *down = &fermions[2 * column + 1];
        const Factor coupling = product(-1, 1, single(b, "gw"), matrix[part][row][column]);
        Vertex raising = make_vertex(b, NAMES(up->anti_name, down->name, "w+"), LORENTZ_FFV_LEFT,
                                     line, coupling);
        Vertex lowering = make_vertex(b, NAMES(down->anti_name, up->name, "w-"), LORENTZ_FFV_LEFT,
                                      line, factor_scale(coupling, part ? -1 : 1, 1));
        raising.is_imaginary = lowering.is_imaginary = part;
        builder_add_vertex(b, raising);
        builder_add_vertex(b, lowering);
      }
}

/* ---- The whole */

Parameter standard_model_input(int index) {
  return inputs[index];
}

void standard_model_inputs(ModelBuilder *builder) {
  for (int k = 0; k < STANDARD_INPUTS; k++)
    builder_add_input(builder, inputs[k]);
}

void standard_model_rest(ModelBuilder *builder) {
  for (int k = 0; k < LENGTH(derived); k++)
    builder_add_derived(builder, derived[k].parameter, derived[k].formula);
  Model *model = builder->model;
  model->name = STANDARD_MODEL_NAME;
  model->title = "the Standard Model";
  model->restriction = has_mixing(builder) ? "" : " with a unit CKM matrix";
  builder_add_order(builder, (CouplingOrder){.name = "QCD", .hierarchy = 1});
  builder_add_order(builder, (CouplingOrder){.name = "QED", .hierarchy = 2});
  model->charge_names[ELECTRIC_CHARGE] = "electric charge";
  model->charge_names[BARYONS] = "baryon number";
  model->charge_names[ELECTRONS] = "electron number";
  model->charge_names[MUONS] = "muon number";
  model->charge_names[TAUS] = "tau number";
  model->alpha_s = builder_parameter(builder, "aS");
  model->strong_coupling = builder_parameter(builder, "gs");
  model->alpha_qed = builder_parameter(builder, "aEW");
  model->z_mass = builder_parameter(builder, "MZ");
  model->unit = builder_parameter(builder, "vev");
  add_particles(builder);
  add_gluons(builder);
  add_weak_bosons(builder);
  add_higgs(builder);
  for (const ParticleRow *upper = fermions; upper < fermions + LENGTH(fermions); upper += 2) {
    add_fermion(builder, upper, upper + 1, "w-");
    add_fermion(builder, upper + 1, upper, "w+");
  }
  if (has_mixing(builder))
    add_mixing(builder);
}

static void describe(ModelBuilder *builder) {
  standard_model_inputs(builder);
  standard_model_rest(builder);
  builder->model->is_default = true;
}

/* It has the inputs of MadGraph's sm-full, which is the name that event files need for it. */
static void describe_with_mixing(ModelBuilder *builder) {
  for (int k = 0; k < LENGTH(inputs); k++)
    builder_add_input(builder, inputs[k]);
  standard_model_rest(builder);
  builder->model->name = STANDARD_MODEL_NAME "-full";
}

/* The forms of the default model: by whether its masses are complex, and then by whether it mixes.
 */
static _Atomic(const Model *) forms[2][2];

/* Threads that arrive together each build a model, and the first to finish publishes its own.
 * Unlike a lock, this is safe across a fork, and a call that ran out of memory can be repeated. */
static sk_status build_once(bool complex_masses, bool mixes, sk_error *error) {
  _Atomic(const Model *) *shared = &forms[complex_masses][mixes];
  if (atomic_load(shared))
    return SK_OK;
  const Model *built, *none = NULL;
  TRY(model_build(mixes ? describe_with_mixing : describe, NULL, &built, error));
  if (complex_masses)
    TRY(model_make_masses_complex(&built, error));
  if (!atomic_compare_exchange_strong(shared, &none, built))
    model_release(built);
  return SK_OK;
}

static sk_status shared_form(bool complex_masses, const Model **model, sk_error *error) {
  TRY(build_once(complex_masses, true, error));
  TRY(build_once(complex_masses, false, error));
  *model = atomic_load(&forms[complex_masses][false]);
  return SK_OK;
}

sk_status standard_model(const Model **model, sk_error *error) {
  return shared_form(false, model, error);
}

sk_status model_use_complex_masses(const Model **model, sk_error *error) {
  if (!(*model)->is_default)
    return model_make_masses_complex(model, error);
  model_release(*model);
  *model = NULL;
  TRY(shared_form(true, model, error));
  model_retain(*model);
  return SK_OK;
}

static const Model *form_of(const Model *model, bool mixes) {
  _Atomic(const Model *) *pair = forms[model_has_complex_masses(model)];
  return model == atomic_load(&pair[!mixes]) ? atomic_load(&pair[mixes]) : model;
}

const Model *standard_model_mixed(const Model *model) {
  return form_of(model, true);
}

const Model *standard_model_unmixed(const Model *model) {
  return form_of(model, false);
}

ParameterId standard_model_first_mixing_input(const Model *model) {
  const Model *unmixed = standard_model_unmixed(model);
  return unmixed == model ? PARAMETER_NONE : unmixed->input_count;
}
