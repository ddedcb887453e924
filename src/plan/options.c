#include "plan/options.h"

#include "model/card_entries.h"
#include "model/card_extras.h"
#include "model/mixing.h"
#include "model/standard_model.h"
#include "model/ufo/ufo.h"
#include "options/lookup.h"
#include "plan/switch_options.h"
#include "process/card_check.h"
#include "process/commands.h"
#include "support/error.h"
#include "width/auto.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

/* In the order of the row's choices. */
static const Backend *const backends[] = {&cpu_backend, &cuda_backend, &hip_backend, &ref_backend};

const char *precision_name(const Request *request) {
  const Precision precision = request->guard                           ? PRECISION_GUARDED
                              : request->real_bytes == sizeof(float)   ? PRECISION_FLOAT
                              : request->narrowed == NARROW_CURRENTS   ? PRECISION_FLOAT_CURRENTS
                              : request->narrowed == NARROW_COLOUR_SUM ? PRECISION_MIXED
                                                                       : PRECISION_DOUBLE;
  return option_row(IN_PLAN, OPTION_PRECISION)->choices[precision];
}

void precision_apply(Precision precision, Request *request) {
  request->real_bytes = precision == PRECISION_FLOAT ? sizeof(float) : sizeof(double);
  request->guard = precision == PRECISION_GUARDED ? GUARD_FIRST : GUARD_NONE;
  request->narrowed = precision == PRECISION_FLOAT_CURRENTS ? NARROW_CURRENTS
                      : precision == PRECISION_MIXED        ? NARROW_COLOUR_SUM
                                                            : NARROW_NOTHING;
}

void options_use_double_double(Options *options) {
  options->backend = &wide_backend;
  options->precision = PRECISION_DOUBLE;
  options->schedule = SCHEDULE_AUTO;
  options->switches = (Switches){0};
  options->max_registers = options->wavefront = 0;
  options->gpu = ANY_GPU;
  options->tunings = "off";
}

const char *rng_name(Rng rng) {
  return option_row(IN_PLAN, OPTION_RNG)->choices[rng];
}

sk_status backend_find(const char *name, const Backend **backend, sk_error *error) {
  const OptionRow *row = option_row(IN_PLAN, OPTION_BACKEND);
  OptionValue value;
  TRY(option_read(row, row->name, name, &value, error));
  *backend = backends[value.choice];
  return SK_OK;
}

/* ---- What each option does */

typedef struct {
  char text[64];
} AssignedName;

static AssignedName assigned_name(const char *assignment) {
  AssignedName name;
  snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(assignment, "="), assignment);
  return name;
}

static sk_status set_parameter(const char *assignment, Options *options, sk_error *error) {
  const char *equals = strchr(assignment, '=');
  if (!equals)
    return FAIL(error, SK_ERROR_ARGUMENT, "set takes NAME=VALUE, such as MT=172.5, not '%.100s'",
                assignment);
  const AssignedName name = assigned_name(assignment);
  if (strcasecmp(equals + 1, "auto") == 0)
    return auto_widths_ask(&options->card, &options->parameters, name.text, error);
  double number;
  TRY(options_number(name.text, equals + 1, &number, error));
  return auto_widths_set(&options->card, &options->parameters, name.text, number, error);
}

static sk_status store_assignment(const char *assignment, Options *options, sk_error *error) {
  TRY(set_parameter(assignment, options, error));
  const AssignedName name = assigned_name(assignment);
  parameter_set_add(&options->assigned, model_find_parameter(options->parameters.model, name.text));
  return SK_OK;
}

/* The input's value before any was set. */
static long double former_value(const Options *options, ParameterId id) {
  return options->card.parameters.model ? options->card.parameters.value[id]
                                        : options->parameters.model->parameters[id].default_value;
}

/* A user who sets MT often expects ymt to follow, although it is an input of its own. The warning
 * joins the card's, so that a new card removes it along with the values that caused it. */
static void warn_of_yukawa_masses(Options *options) {
  const Model *model = options->parameters.model;
  const long double *value = options->parameters.value;
  Card *card = &options->card;
  for (ParameterId mass = -1; parameter_set_next(&options->assigned, &mass);)
    for (ParameterId yukawa = 0; yukawa < model->input_count; yukawa++) {
      const CardPlace own = model->parameters[mass].place, other = model->parameters[yukawa].place;
      if (!card_block_is(own, BLOCK_MASS) || !card_block_is(other, BLOCK_YUKAWA) ||
          own.key[0] != other.key[0] || parameter_set_has(&options->assigned, yukawa))
        continue;
      if (value[yukawa] == former_value(options, mass) && value[yukawa] != value[mass] &&
          card->warning_count < CARD_WARNINGS)
        snprintf(card->warnings[card->warning_count++], sizeof card->warnings[0],
                 "%s is set, but the Yukawa mass %s that equalled it keeps its value: set that too "
                 "if the Higgs coupling is to follow the mass",
                 parameter_name(model, mass), parameter_name(model, yukawa));
    }
}

sk_status options_store(const OptionValue *value, Options *options, sk_error *error) {
  const Model *model = options->parameters.model;
  if (value->row->topic == TOPIC_DESIGN_SWITCH)
    return switches_store(value, &options->switches, error);
  switch (value->row->id) {
  case OPTION_MODEL: /* options_open_model has taken these two */
  case OPTION_COMPLEX_MASS_SCHEME:
    return SK_OK;
  case OPTION_SET:
    return store_assignment(value->text, options, error);
  case OPTION_CARD:
    TRY(card_read(model, value->text, &options->card, error));
    options->parameters = options->card.parameters;
    return SK_OK;
  case OPTION_IGNORE_BLOCK:
    return card_extras_ignore(model, &options->ignored_blocks, value->text, error);
  case OPTION_BACKEND:
    options->backend = backends[value->choice];
    return SK_OK;
  case OPTION_PRECISION:
    options->precision = (Precision)value->choice;
    return SK_OK;
  case OPTION_SPACELIKE_WIDTHS:
    options->widths = (WidthRule)value->choice;
    return SK_OK;
  case OPTION_SCHEDULE:
    options->schedule = (ScheduleKind)value->choice;
    return SK_OK;
  case OPTION_ARCH:
    options->arch = value->text;
    return SK_OK;
  case OPTION_MAXRREGCOUNT:
    options->max_registers = (int)value->whole;
    return SK_OK;
  case OPTION_WAVEFRONT:
    options->wavefront = option_chose(value, "32") ? 32 : 64;
    return SK_OK;
  case OPTION_DEVICE:
    options->gpu = (int)value->whole;
    return SK_OK;
  case OPTION_RNG:
    options->rng = (Rng)value->choice;
    return SK_OK;
  case OPTION_TUNINGS:
    options->tunings = value->text;
    return SK_OK;
  default:
    return option_refuse_unused(value, error);
  }
}

/* ---- Parsing a list */

typedef struct {
  char text[1024];
} OptionNames;

static void add_name(OptionNames *names, const char *name) {
  const size_t length = strlen(names->text);
  snprintf(names->text + length, sizeof names->text - length, "%s%s", length ? ", " : "", name);
}

/* The message lists the job's own options first, as --help does. */
static sk_status refuse_name(OptionScope job, const Model *model, const char *name, int length,
                             sk_error *error) {
  OptionNames names = {""}, inputs = {""};
  FOR_EACH_OPTION(row, job) {
    if (row->topic == TOPIC_OWN)
      add_name(&names, row->name);
  }
  FOR_EACH_OPTION(row, job) {
    if (row->topic != TOPIC_OWN)
      add_name(&names, row->name);
  }
  /* A job that takes no card takes no parameter either. */
  for (ParameterId id = 0; option_row(job, OPTION_CARD) && id < model->input_count; id++)
    add_name(&inputs, parameter_name(model, id));
  return FAIL(error, SK_ERROR_ARGUMENT, "unknown option '%.*s': use %s%s%s", length, name,
              names.text, *inputs.text ? ", or one of the parameters " : "", inputs.text);
}

/* Takes an option that is in no row, and so must be a parameter such as "MT=172.5". */
static sk_status parse_parameter(OptionScope job, const char *option, Options *options,
                                 sk_error *error) {
  const Model *model = options->parameters.model;
  if (model_find_parameter(model, assigned_name(option).text) == PARAMETER_NONE)
    return refuse_name(job, model, option, (int)strcspn(option, "="), error);
  return set_parameter(option, options, error);
}

/* Refuses a value that is only for other back ends. One that is "off" asks for nothing. */
static sk_status check_backend(const OptionValue *value, const Backend *backend, sk_error *error) {
  static const char *const takers[] = {[ON_CUDA] = "the cuda back end",
                                       [ON_HIP] = "the hip back end",
                                       [ON_GPUS] = "the cuda and hip back ends"};
  const OptionRow *row = value->row;
  const unsigned gpu = backend == &cuda_backend ? ON_CUDA : backend == &hip_backend ? ON_HIP : 0;
  if (!row->gpus || row->gpus & gpu || (row->type == TAKES_ON_OFF && !value->on))
    return SK_OK;
  const bool with_value = row->topic == TOPIC_DESIGN_SWITCH && !value->on;
  return FAIL(error, SK_ERROR_ARGUMENT, "%s%s%s applies to %s, not to %s", row->name,
              with_value ? "=" : "", with_value ? value->text : "", takers[row->gpus],
              backend->name);
}

void options_drop_mixing(Options *options) {
  parameters_drop_mixing(&options->parameters);
  parameters_drop_mixing(&options->card.parameters);
}

sk_status options_parse_job(OptionScope job, const Model *model, const char *const *list,
                            OptionStore *store, void *job_options, Options *options,
                            sk_error *error) {
  model = standard_model_mixed(model);
  *options =
      (Options){.arch = "", .gpu = ANY_GPU, .tunings = "", .parameters = parameters_default(model)};
  auto_widths_by_default(&options->card, &options->parameters);
  FOR_EACH_OPTION(row, job) {
    if (!row->preset)
      continue;
    OptionValue preset;
    TRY(option_read(row, row->name, row->preset, &preset, error));
    TRY(store(&preset, job_options, error));
  }

  OptionValue given[OPTION_COUNT] = {0}; /* the last value of each */
  for (; list && *list; list++) {
    const char *equals = strchr(*list, '=');
    if (!equals || !equals[1])
      return FAIL(error, SK_ERROR_ARGUMENT, "the option '%s' is not of the form name=value", *list);
    const OptionRow *row = option_named(job, *list, (size_t)(equals - *list));
    if (row) {
      TRY(option_read(row, row->name, equals + 1, &given[row->id], error));
      TRY(store(&given[row->id], job_options, error));
    } else {
      TRY(parse_parameter(job, *list, options, error));
    }
  }
  warn_of_yukawa_masses(options);
  const ParameterId lambda = standard_model_first_mixing_input(model);
  if (!parameters_mix(&options->parameters) ||
      (card_block_is_listed(options->ignored_blocks.names, BLOCK_WOLFENSTEIN) &&
       options->parameters.value[lambda] == former_value(options, lambda)))
    options_drop_mixing(options);
  options->widths_are_given = given[OPTION_SPACELIKE_WIDTHS].row != NULL;
  if (model_has_complex_masses(model) && options->widths_are_given &&
      options->widths != WIDTHS_KEPT)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "the complex-mass scheme keeps every width, so it excludes spacelike-widths=%s",
                widths_name(options->widths));
  for (int id = 0; id < OPTION_COUNT; id++)
    if (given[id].row)
      TRY(check_backend(&given[id], options->backend, error));
  return SK_OK;
}

sk_status options_parse_for(const char *process, const Model *model, const char *const *list,
                            Options *options, sk_error *error) {
  TRY(options_parse_among(model, list, options, error));
  if (!parameters_mix(&options->parameters))
    return SK_OK;
  Process read;
  const ParameterSet zeros = parameters_zeros(&options->parameters);
  TRY(commands_read_one(options->parameters.model, &zeros, process, false, &read, error));
  bool matters;
  TRY(mixing_matters(&options->card, &options->parameters, &read, 1, &matters, error));
  if (!matters)
    options_drop_mixing(options);
  return SK_OK;
}

sk_status options_open_model(const char *const *list, const Model **model, sk_error *error) {
  const char *name = NULL;
  OptionValue scheme = {0};
  for (; list && *list; list++) {
    const size_t length = strcspn(*list, "=");
    const OptionRow *row = option_named(IN_PLAN, *list, length);
    if (!row || !(*list)[length] || !(*list)[length + 1])
      continue;
    if (row->id == OPTION_MODEL)
      name = *list + length + 1;
    if (row->id == OPTION_COMPLEX_MASS_SCHEME)
      TRY(option_read(row, row->name, *list + length + 1, &scheme, error));
  }
  TRY(model_open(name, model, error));
  return scheme.on ? model_use_complex_masses(model, error) : SK_OK;
}

static sk_status store_for_plan(const OptionValue *value, void *options, sk_error *error) {
  return options_store(value, options, error);
}

sk_status options_parse_among(const Model *model, const char *const *list, Options *options,
                              sk_error *error) {
  return options_parse_job(IN_PLAN, model, list, store_for_plan, options, options, error);
}

sk_status options_parse(const char *const *list, Options *options, sk_error *error) {
  const Model *model;
  TRY(standard_model(&model, error));
  return options_parse_among(model, list, options, error);
}
