/* Reads a built-in model's name, and works out which inputs its restriction leaves, with which
 * defaults. The values are those of MadGraph's restriction cards.
 *
 * A restriction is "default", "full", or words joined by underscores, each of which changes some
 * values of the default one. So ckm_no_b_mass is ckm and no_b_mass. As in a restriction card, an
 * input that ends up as 0 is fixed there. */
#include "model/built_in/built_in.h"

#include "model/built_in/heft.h"
#include "model/card_entries.h"
#include "model/standard_model.h"
#include "support/error.h"

#include <math.h>

#define LENGTH(array) (int)(sizeof(array) / sizeof(array)[0])

enum { MOST_INPUTS = STANDARD_INPUTS + MIXING_INPUTS + HEFT_INPUTS };

typedef struct {
  const char *input; /* NULL ends a list */
  double value;
} InputValue;

typedef struct {
  const char *name;
  bool is_heft;
  const InputValue *defaults; /* where restrict_default.dat differs from the default model */
  const InputValue *full;     /* where the unrestricted model differs from `usual_full` */
} BaseModel;

// clang-format off
#define VALUES(...) ((const InputValue[]){__VA_ARGS__, {NULL, 0}})
#define ABSENT NAN /* marks an input that a model lacks */
#define HIGGS_WIDTH {"WH", 6.38233934e-3}
#define CKM {"lamWS", 0.2253}, {"AWS", 0.808}, {"rhoWS", 0.132}, {"etaWS", 0.341}
#define NO_B_MASS {"MB", 0}, {"ymb", 0}
#define NO_TAU_MASS {"MTA", 0}, {"ymtau", 0}
#define NO_WIDTHS {"WT", 0}, {"WZ", 0}, {"WW", 0}, {"WH", 0}
#define LIGHT_LEPTONS {"Me", 5.11e-4}, {"yme", 5.11e-4}, {"MM", 0.10566}, {"ymm", 0.10566}
#define TAU_WIDTH {"WTau", 2.27e-12}

static const InputValue *const usual_full = VALUES(
    {"aEWM1", 132.50698}, {"MT", 172}, {"ymt", 164.5}, {"ymb", 4.2}, {"WT", 1.50833649},
    {"WZ", 2.44140351}, {"WW", 2.04759951}, TAU_WIDTH);

static const BaseModel bases[] = {
    {"sm",      false, VALUES(HIGGS_WIDTH), VALUES(CKM, LIGHT_LEPTONS, {"MC", 1.27}, {"ymc", 1.27})},
    {"loop_sm", false, VALUES(HIGGS_WIDTH), VALUES(CKM, LIGHT_LEPTONS, {"MC", 1.42}, {"ymc", 1.27})},
    {"heft",    true,
     VALUES(HIGGS_WIDTH, {"ymt", 164.5}, {"ymb", 4.2}, {"MC", ABSENT}, {"ymc", ABSENT},
            {"Me", ABSENT}, {"yme", ABSENT}, {"MM", ABSENT}, {"ymm", ABSENT}),
     VALUES({"Gf", 1.16637e-5}, {"MZ", 91.1876}, {"ymt", 172}, {"ymb", 4.7}, {"WT", 1.4611},
            {"MP", 120}, {"WH1", 5.75308848e-3})}};

static const struct {
  const char *word;
  const InputValue *values;
} words[] = {
    {"ckm",           VALUES(CKM)},
    {"c_mass",        VALUES({"MC", 1.55}, {"ymc", 1.55})},
    {"lepton_masses", VALUES(LIGHT_LEPTONS, TAU_WIDTH, {"MTA", 1.777})},
    {"no_b_mass",     VALUES(NO_B_MASS)},
    {"no_tau_mass",   VALUES(NO_TAU_MASS)},
    {"no_masses",     VALUES(NO_B_MASS, NO_TAU_MASS, {"MC", 0})},
    {"zeromass",      VALUES(NO_B_MASS, NO_TAU_MASS, {"MC", 0})},
    {"no_widths",     VALUES(NO_WIDTHS, {"WH1", 0})}};

/* MadGraph's cards that are not made of the words above, or that change more than their word. */
static const struct {
  const char *name;
  const InputValue *values;
} exceptions[] = {
    {"sm-no_widths",          VALUES(NO_WIDTHS, {"MH", 120}, {"ymb", 4.2}, {"ymt", 164.5})},
    {"loop_sm-test",          VALUES(NO_WIDTHS, {"MH", 120}, {"ymb", 0}, {"ymt", 0})},
    {"loop_sm-parallel_test", VALUES(NO_WIDTHS, {"MH", 120}, {"aEWM1", 132.50698}, {"MB", 4.62},
                                     {"ymb", 4.62}, {"MT", 174.3}, {"ymt", 174.3})}};
// clang-format on

/* A model with its restriction. */
typedef struct {
  const char *name;
  const BaseModel *base;
  bool is_full;
  int input_count;
  Parameter inputs[MOST_INPUTS];
  bool is_named[MOST_INPUTS]; /* by a word of the restriction */
} Variant;

/* ---- Reading the name */

static int find_input(const Variant *variant, const char *name) {
  for (int k = 0; k < variant->input_count; k++)
    if (strcmp(variant->inputs[k].name, name) == 0)
      return k;
  return -1;
}

static void set_values(Variant *variant, const InputValue *values) {
  for (; values->input; values++)
    variant->inputs[find_input(variant, values->input)].default_value = values->value;
}

/* Returns false if the word contradicts an earlier one, or needs an input that the model lacks. */
static bool apply_word(Variant *variant, const InputValue *values) {
  for (; values->input; values++) {
    const int k = find_input(variant, values->input);
    if (k < 0 || isnan(variant->inputs[k].default_value)) {
      if (values->value != 0)
        return false;
      continue;
    }
    if (variant->is_named[k] && variant->inputs[k].default_value != values->value)
      return false;
    variant->is_named[k] = true;
    variant->inputs[k].default_value = values->value;
  }
  return true;
}

/* Returns what follows `start` and the separator, or NULL if the text starts otherwise. */
static const char *after_part(const char *text, const char *start, char separator) {
  const size_t length = strlen(start);
  if (strncmp(text, start, length) != 0)
    return NULL;
  if (!text[length])
    return "";
  return text[length] == separator && text[length + 1] ? text + length + 1 : NULL;
}

static bool apply_words(Variant *variant, const char *text) {
  unsigned used = 0;
  while (*text) {
    int k = 0;
    const char *rest = NULL;
    while (k < LENGTH(words) && !(rest = after_part(text, words[k].word, '_')))
      k++;
    if (!rest || has_bit(used, k) || !apply_word(variant, words[k].values))
      return false;
    used |= 1U << k;
    text = rest;
  }
  return true;
}

static bool apply_restriction(Variant *variant, const char *restriction) {
  for (int k = 0; k < LENGTH(exceptions); k++)
    if (strcmp(variant->name, exceptions[k].name) == 0)
      return apply_word(variant, exceptions[k].values);
  variant->is_full = strcmp(restriction, "full") == 0;
  if (variant->is_full) {
    set_values(variant, usual_full);
    set_values(variant, variant->base->full);
  }
  return variant->is_full || strcmp(restriction, "default") == 0 ||
         apply_words(variant, restriction);
}

/* Returns false if no built-in model has the name. */
static bool read_name(const char *name, Variant *variant) {
  *variant = (Variant){.name = name, .base = bases};
  const char *restriction;
  while (!(restriction = after_part(name, variant->base->name, '-')))
    if (++variant->base == bases + LENGTH(bases))
      return false;
  for (int k = 0; k < STANDARD_INPUTS + MIXING_INPUTS; k++)
    variant->inputs[variant->input_count++] = standard_model_input(k);
  for (int k = 0; k < HEFT_INPUTS && variant->base->is_heft; k++)
    variant->inputs[variant->input_count++] = heft_input(k);
  set_values(variant, variant->base->defaults);
  return apply_restriction(variant, restriction);
}

/* ---- Building the model */

static void add_inputs(ModelBuilder *builder, const Variant *variant) {
  const Parameter *end = variant->inputs + variant->input_count;
  for (const Parameter *listed = variant->inputs; listed < end; listed++) {
    Parameter input = *listed;
    input.zero_if_missing = false;
    if (!isnan(input.default_value) && (input.default_value != 0 || variant->is_full))
      builder_add_input(builder, input);
  }
  /* A unit CKM matrix leaves no parameters, so that a card's matrix counts as an extra. It is then
   * refused only for the processes that it would change. */
  for (const Parameter *listed = variant->inputs; listed < end && !variant->is_full; listed++) {
    Parameter fixed = *listed;
    fixed.is_restricted = true;
    if (fixed.default_value == 0 && !card_block_is(fixed.place, BLOCK_WOLFENSTEIN))
      builder_add_derived(builder, fixed, "0");
  }
}

static void describe(ModelBuilder *builder) {
  const Variant *variant = builder->context;
  add_inputs(builder, variant);
  standard_model_rest(builder);
  if (variant->base->is_heft)
    heft_rest(builder);
  Model *model = builder->model;
  Text title = {.arena = &model->memory};
  text_add(&title, "the model %s", variant->name);
  model->title = title.data;
  model->name = arena_copy(&model->memory, variant->name, strlen(variant->name) + 1);
}

sk_status built_in_open(const char *name, const Model **model, sk_error *error) {
  *model = NULL;
  if (!name || strcmp(name, STANDARD_MODEL_NAME) == 0) {
    TRY(standard_model(model, error));
    model_retain(*model);
    return SK_OK;
  }
  Variant variant;
  return read_name(name, &variant) ? model_build(describe, &variant, model, error) : SK_OK;
}
