#include "model/ufo/parameters.h"

#include "model/card_entries.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_CALL_DEPTH = 8, MAX_FUNCTION_CALLS = 1000000 };
enum { CODE_TOP = 6, CODE_Z = 23, CODE_W = 24 };

/* ---- Formulas */

/* The names that a formula can use. Within a function of the model, those include its arguments. */
typedef struct {
  UfoTranslation *ufo;
  const UfoFunction *function; /* or NULL */
  const Formula *const *arguments;
  int depth;
} FormulaScope;

static int find_parameter(UfoTranslation *ufo, const char *name) {
  const int number = table_intern(ufo->scratch, &ufo->parameter_names, name, strlen(name));
  if (number == ufo->named_parameters.count)
    PUSH(ufo->scratch, ufo->named_parameters, -1);
  return number;
}

static int place_of_parameter(UfoTranslation *ufo, const char *name) {
  const int number = find_parameter(ufo, name);
  return ufo->named_parameters.at[number];
}

static NameResolver resolve;

static sk_status translate_text(FormulaScope *scope, const char *text, const Formula **formula,
                                sk_error *error) {
  Expression expression;
  TRY(expression_parse(scope->ufo->scratch, text, &expression, error));
  return formula_of_expression(scope->ufo->kept, &expression, resolve, scope, formula, error);
}

static sk_status call_function(const FormulaScope *scope, const char *name,
                               const Formula *const *arguments, int count, const Formula **formula,
                               sk_error *error) {
  /* Every UFO model defines these three alike, and MSSM-like ones call them tens of thousands of
   * times. */
  static const char *const usual[][2] = {
      {"complexconjugate", ".conjugate"}, {"re", ".real"}, {"im", ".imag"}};
  UfoTranslation *ufo = scope->ufo;
  for (size_t k = 0; k < sizeof usual / sizeof *usual && count == 1; k++)
    if (strcmp(name, usual[k][0]) == 0)
      *formula = formula_apply(ufo->kept, usual[k][1], arguments[0]);
  for (int k = 0; k < ufo->objects.functions.count && !*formula; k++) {
    const UfoFunction *function = &ufo->objects.functions.at[k];
    if (function == scope->function || strcmp(function->name, name) != 0)
      continue;
    if (function->origin.fault || function->arguments.count != count)
      return FAIL(error, SK_ERROR_ARGUMENT, "the function %.100s cannot be used: %s", name,
                  function->origin.fault ? function->origin.fault : "it has other arguments");
    if (scope->depth == MAX_CALL_DEPTH || ++ufo->function_calls > MAX_FUNCTION_CALLS)
      return FAIL(error, SK_ERROR_LIMIT,
                  "the model's functions are called more than %d deep or %d times", MAX_CALL_DEPTH,
                  MAX_FUNCTION_CALLS);
    FormulaScope inner = {ufo, function, arguments, scope->depth + 1};
    TRY(translate_text(&inner, function->expression, formula, error));
  }
  return SK_OK;
}

static sk_status resolve(void *context, const char *name, const Formula *const *arguments,
                         int count, const Formula **formula, sk_error *error) {
  const FormulaScope *scope = context;
  *formula = NULL;
  if (arguments)
    return call_function(scope, name, arguments, count, formula, error);
  for (int k = 0; scope->function && k < scope->function->arguments.count; k++)
    if (strcmp(scope->function->arguments.at[k], name) == 0)
      *formula = scope->arguments[k];
  const int place = *formula ? -1 : place_of_parameter(scope->ufo, name);
  if (place < 0)
    return SK_OK;
  const UfoValue value = scope->ufo->values[place];
  *formula = value.formula;
  return value.fault ? FAIL(error, SK_ERROR_ARGUMENT, "%s", value.fault) : SK_OK;
}

sk_status ufo_formula_of_expression(UfoTranslation *ufo, const Expression *expression,
                                    const Formula **formula, sk_error *error) {
  return formula_of_expression(ufo->kept, expression, resolve, &(FormulaScope){.ufo = ufo}, formula,
                               error);
}

UfoValue ufo_formula(UfoTranslation *ufo, UfoOrigin origin, const char *name, const char *text) {
  if (origin.fault)
    return (UfoValue){.fault = ufo_fault(ufo, origin, name, "%s", origin.fault)};
  UfoValue value = {0};
  sk_error cause;
  if (translate_text(&(FormulaScope){.ufo = ufo}, text, &value.formula, &cause) != SK_OK)
    value = (UfoValue){.fault = ufo_fault(ufo, origin, name, "%s", cause.message)};
  return value;
}

static void define(UfoTranslation *ufo, int place, UfoValue value) {
  const int number = find_parameter(ufo, ufo->objects.parameters.at[place].name);
  ufo->named_parameters.at[number] = place;
  ufo->values[place] = value;
}

/* ---- External parameters */

typedef struct {
  int place;
  Parameter parameter;
  const CardEntry *restricted; /* its entry in the restriction, or NULL */
} ExternalParameter;

typedef ARRAY(ExternalParameter) ExternalParameters;

/* Says which signs a parameter may have, and whether a zero shapes kernels, by its uses. */
static Parameter parameter_for_place(const UfoTranslation *ufo, int place) {
  Parameter parameter = {.may_vanish = true, .may_be_negative = true, .is_coupling = true};
  const char *name = ufo->objects.parameters.at[place].name;
  parameter.name = ufo_harmless_name(ufo, name, "", MAX_NAME_BYTES);
  for (int k = 0; k < ufo->objects.particles.count; k++) {
    const UfoParticle *particle = &ufo->objects.particles.at[k];
    const int code = abs(particle->pdg);
    if (particle->mass == place || particle->width == place)
      parameter.is_coupling = false;
    if (particle->width == place || (particle->mass == place && particle->spin != 2))
      parameter.may_be_negative = false;
    parameter.broad |=
        particle->width == place && (code == CODE_TOP || code == CODE_Z || code == CODE_W);
  }
  if (strcmp(name, "aS") == 0)
    parameter.may_vanish = parameter.may_be_negative = false;
  return parameter;
}

static void list_external(UfoTranslation *ufo, int place, ExternalParameters *list) {
  const UfoParameter *declared = &ufo->objects.parameters.at[place];
  UfoValue value = ufo_formula(ufo, declared->origin, declared->name, declared->value);
  const double number =
      value.fault ? 0 : (double)formula_value(value.formula, &(FormulaEvaluator){0});
  if (!value.fault &&
      (!isfinite(number) || declared->keys.count < 1 || declared->keys.count > MAX_CARD_KEYS))
    value.fault = ufo_fault(ufo, declared->origin, declared->name,
                            "an input needs a real value and 1 to %d keys", MAX_CARD_KEYS);
  if (value.fault) {
    ufo->values[place] = (UfoValue){.fault = value.fault};
    return;
  }
  Parameter parameter = parameter_for_place(ufo, place);
  parameter.default_value = number;
  parameter.place.block = ufo_harmless_name(ufo, declared->block, "", CARD_BLOCK_BYTES);
  parameter.place.key_count = declared->keys.count;
  memcpy(parameter.place.key, declared->keys.at, sizeof(int) * (size_t)declared->keys.count);
  if (card_block_is(parameter.place, BLOCK_MASS) || card_block_is(parameter.place, BLOCK_DECAY) ||
      card_block_is(parameter.place, BLOCK_YUKAWA))
    parameter.place.key[0] = abs(parameter.place.key[0]); /* as card_entries.c reads them */
  PUSH(ufo->scratch, *list, (ExternalParameter){place, parameter, NULL});
}

static sk_status read_restriction(const UfoTranslation *ufo, ExternalParameters list,
                                  sk_error *error) {
  /* The card's reader needs only to know the blocks. */
  Parameter *parameters = NEW(ufo->scratch, Parameter, list.count);
  for (int k = 0; k < list.count; k++)
    parameters[k] = list.at[k].parameter;
  const Model blocks = {.parameters = parameters, .parameter_count = list.count};
  CardEntries entries = {.arena = ufo->scratch, .model = &blocks};
  CardLines lines;
  TRY(card_lines_open(&lines, (CardSource){.path = ufo->restriction}, error));
  const sk_status status = card_entries_read(&lines, &entries, error);
  card_lines_close(&lines);
  TRY(status);
  for (int k = 0; k < list.count; k++) {
    const CardEntry *entry = card_entry(&entries, list.at[k].parameter.place);
    if (entry->kind == ENTRY_UNREADABLE || entry->kind == ENTRY_CONFLICT)
      return FAIL(error, SK_ERROR_ARGUMENT, "%.900s, line %lld: %s is not one number",
                  ufo->restriction, entry->line, list.at[k].parameter.name);
    list.at[k].restricted = entry->kind == ENTRY_NUMBER ? entry : NULL;
    list.at[k].parameter.auto_by_default = entry->kind == ENTRY_AUTO;
  }
  return SK_OK;
}

/* By MadGraph's convention, these stand for 0 and 1 in an input that is to stay free. */
static double meant_value(double value) {
  return value == 0.000001e-99 ? 0 : value == 9.999999e-1 ? 1 : value;
}

/* Returns the formula that the restriction gives external parameter number `k`, or NULL if it stays
 * an input. As in MadGraph, 0 and 1 become constants, and of the entries of a block that are equal
 * up to a sign, the later ones follow the first. MadGraph's cards leave both kinds out. */
static const Formula *restricted_formula(const UfoTranslation *ufo, ExternalParameters list,
                                         int k) {
  const ExternalParameter *own = &list.at[k];
  if (!own->restricted)
    return NULL;
  const double value = own->restricted->value;
  if (value == 0 || value == 1)
    return formula_number(ufo->kept, value);
  if (meant_value(value) != value || card_block_is(own->parameter.place, BLOCK_DECAY))
    return NULL;
  for (const ExternalParameter *other = list.at; other < own; other++)
    if (other->restricted && fabs(other->restricted->value) == fabs(value) &&
        card_block_is(other->parameter.place, own->parameter.place.block))
      return formula_combine(ufo->kept, formula_number(ufo->kept, value / other->restricted->value),
                             '*', ufo->values[other->place].formula);
  return NULL;
}

static sk_status add_externals(UfoTranslation *ufo, sk_error *error) {
  ModelBuilder *builder = ufo->builder;
  ExternalParameters list = {0};
  for (int place = 0; place < ufo->objects.parameters.count; place++)
    if (ufo->objects.parameters.at[place].external)
      list_external(ufo, place, &list);
  if (list.count > MAX_PARAMETERS)
    return FAIL(error, SK_ERROR_LIMIT, "%s has %d external parameters, and the limit is %d",
                builder->model->title, list.count, MAX_PARAMETERS);
  if (ufo->restriction)
    TRY(read_restriction(ufo, list, error));
  builder->model->alpha_s = PARAMETER_NONE;
  for (int k = 0; k < list.count; k++) {
    Parameter *parameter = &list.at[k].parameter;
    const int place = list.at[k].place;
    const bool is_alpha_s = strcmp(parameter->name, "aS") == 0;
    if (list.at[k].restricted)
      parameter->default_value = meant_value(list.at[k].restricted->value);
    ufo->values[place].formula = parameter->formula = restricted_formula(ufo, list, k);
    if (parameter->formula)
      continue;
    ufo->parameter_ids[place] = builder_add_input(builder, *parameter);
    ufo->values[place].formula = formula_parameter(ufo->kept, ufo->parameter_ids[place]);
    if (is_alpha_s)
      builder->model->alpha_s = ufo->parameter_ids[place];
  }
  /* A model without QCD still needs an alpha_s, for its event files. */
  if (builder->model->alpha_s == PARAMETER_NONE)
    builder->model->alpha_s = builder_add_input(
        builder,
        (Parameter){.name = "alpha_s", .default_value = 0.118, .place = {"SMINPUTS", 1, {3}}});
  for (int k = 0; k < list.count; k++) {
    list.at[k].parameter.is_restricted = true;
    if (list.at[k].parameter.formula)
      ufo->parameter_ids[list.at[k].place] = builder_add_formula(builder, list.at[k].parameter);
  }
  for (int place = 0; place < ufo->objects.parameters.count; place++)
    if (ufo->objects.parameters.at[place].external)
      define(ufo, place, ufo->values[place]);
  return builder->status;
}

/* ---- Internal parameters */

static void add_internal(UfoTranslation *ufo, int place) {
  const UfoParameter *declared = &ufo->objects.parameters.at[place];
  UfoValue value = ufo_formula(ufo, declared->origin, declared->name, declared->value);
  if (value.formula && !declared->is_complex)
    value.formula = formula_must_be_real(ufo->kept, value.formula, 0);
  if (value.formula)
    value.formula = formula_share(ufo->kept, value.formula);
  define(ufo, place, value);
  Parameter parameter = parameter_for_place(ufo, place);
  if (!value.formula || parameter.is_coupling)
    return;
  parameter.formula = value.formula;
  /* Cards list a derived mass or width too, so a line there is no surprise. */
  for (int k = ufo->objects.particles.count - 1; k >= 0; k--) {
    const UfoParticle *particle = &ufo->objects.particles.at[k];
    if (!particle->is_unphysical && (particle->mass == place || particle->width == place))
      parameter.place =
          (CardPlace){particle->mass == place ? BLOCK_MASS : BLOCK_DECAY, 1, {abs(particle->pdg)}};
  }
  ufo->parameter_ids[place] = builder_add_formula(ufo->builder, parameter);
}

/* Adds a hidden parameter with the first of the formulas that the model has the names for. The last
 * is a number, and NULL follows it. */
static ParameterId add_first_known(UfoTranslation *ufo, const char *name,
                                   const char *const *texts) {
  const Formula *formula = NULL;
  for (; !formula && *texts; texts++)
    formula = ufo_formula(ufo, (UfoOrigin){.file = ""}, name, *texts).formula;
  return builder_add_formula(ufo->builder,
                             (Parameter){.name = name, .formula = formula, .hidden = true});
}

sk_status ufo_add_parameters(UfoTranslation *ufo, sk_error *error) {
  ModelBuilder *builder = ufo->builder;
  Model *model = builder->model;
  const int count = ufo->objects.parameters.count;
  ufo->values = NEW(ufo->scratch, UfoValue, count);
  ufo->parameter_ids = NEW(ufo->scratch, ParameterId, count);
  for (int place = 0; place < count; place++)
    ufo->parameter_ids[place] = PARAMETER_NONE;
  TRY(add_externals(ufo, error));
  for (int place = 0; place < count; place++)
    if (!ufo->objects.parameters.at[place].external)
      add_internal(ufo, place);
  TRY(builder->status);
  const char *alpha_s = builder->parameters.at[model->alpha_s].name;
  if (strcmp(alpha_s, "aS") != 0 &&
      (place_of_parameter(ufo, "aS") >= 0 || place_of_parameter(ufo, "G") >= 0))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s has a strong coupling but no input aS, through which that could run",
                model->title);
  char strong[MAX_NAME_BYTES + 20];
  snprintf(strong, sizeof strong, "sqrt(4 * pi * %s)", alpha_s);
  model->strong_coupling =
      builder_add_derived(builder, (Parameter){.name = "_gs", .hidden = true}, strong);
  /* Event files have -1 for a coupling that does not apply. */
  model->alpha_qed = add_first_known(ufo, "_aEW", (const char *[]){"aEW", "1 / aEWM1", "-1", NULL});
  model->z_mass = add_first_known(ufo, "_MZ", (const char *[]){"MZ", "91.188", NULL});
  return builder->status;
}
