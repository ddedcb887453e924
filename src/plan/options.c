#include "plan/options.h"

#include "model/card_extras.h"
#include "model/standard_model.h"
#include "plan/switch_options.h"
#include "support/c_locale.h"
#include "support/error.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  FEWEST_REGISTERS = FEWEST_THREAD_REGISTERS,
  MOST_REGISTERS = GPU_THREAD_REGISTERS,
  MAX_CHOICES = 4
};

typedef struct {
  const char *name;
  const char *choices[MAX_CHOICES]; /* unused ones are NULL */
} Choice;

static const Choice backend_choice = {"backend", {"cpu", "cuda", "hip", "ref"}};
static const Backend *const backends[] = {&cpu_backend, &cuda_backend, &hip_backend, &ref_backend};
static const Choice precision_choice = {"precision",
                                        {[PRECISION_DOUBLE] = "double",
                                         [PRECISION_MIXED] = "mixed",
                                         [PRECISION_FLOAT_CURRENTS] = "float-currents",
                                         [PRECISION_FLOAT] = "float"}};
static const Choice widths_choice = {
    "spacelike-widths", {[WIDTHS_KEPT] = "kept", [WIDTHS_ZERO] = "zero", [WIDTHS_AUTO] = "auto"}};
static const Choice wavefront_choice = {"wavefront", {"32", "64"}};
static const Choice rng_choice = {
    "rng", {[RNG_PHILOX] = "philox", [RNG_XORWOW] = "xorwow", [RNG_XORWOW_FULL] = "xorwow-full"}};
static const Choice schedule_choice = {
    "schedule",
    {[SCHEDULE_AUTO] = "auto", [SCHEDULE_FUSED] = "fused", [SCHEDULE_STAGED] = "staged"}};

static void append_to_list(char *list, size_t size, const char *item) {
  const size_t length = strlen(list);
  snprintf(list + length, size - length, "%s%s", length ? ", " : "", item);
}

static sk_status choose(const Choice *choice, const char *value, int *index, sk_error *error) {
  char valid[64] = "";
  for (int i = 0; i < MAX_CHOICES && choice->choices[i]; i++) {
    if (strcmp(value, choice->choices[i]) == 0) {
      *index = i;
      return SK_OK;
    }
    append_to_list(valid, sizeof valid, choice->choices[i]);
  }
  return FAIL(error, SK_ERROR_ARGUMENT, "unknown %s '%s': use one of %s", choice->name, value,
              valid);
}

const char *precision_name(const Request *request) {
  const Precision precision = request->real_bytes == sizeof(float)     ? PRECISION_FLOAT
                              : request->narrowed == NARROW_CURRENTS   ? PRECISION_FLOAT_CURRENTS
                              : request->narrowed == NARROW_COLOUR_SUM ? PRECISION_MIXED
                                                                       : PRECISION_DOUBLE;
  return precision_choice.choices[precision];
}

void precision_apply(Precision precision, Request *request) {
  request->real_bytes = precision == PRECISION_FLOAT ? sizeof(float) : sizeof(double);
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
  return rng_choice.choices[rng];
}

sk_status backend_find(const char *name, const Backend **backend, sk_error *error) {
  int index;
  TRY(choose(&backend_choice, name, &index, error));
  *backend = backends[index];
  return SK_OK;
}

static sk_status parse_registers(const char *value, int *registers, sk_error *error) {
  char *end;
  const long number = strtol(value, &end, 10);
  if (!isdigit((unsigned char)*value) || *end || number < FEWEST_REGISTERS ||
      number > MOST_REGISTERS)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "maxrregcount must be a whole number from %d to %d, not '%s'", FEWEST_REGISTERS,
                MOST_REGISTERS, value);
  *registers = (int)number;
  return SK_OK;
}

static sk_status parse_device(const char *value, int *gpu, sk_error *error) {
  char *end;
  const long number = strtol(value, &end, 10);
  if (!isdigit((unsigned char)*value) || *end || number > INT_MAX)
    return FAIL(error, SK_ERROR_ARGUMENT, "device must be one GPU's number, from 0, not '%s'",
                value);
  *gpu = (int)number;
  return SK_OK;
}

sk_status options_number(const char *name, const char *value, double *number, sk_error *error) {
  CLocale locale;
  TRY(c_locale_enter(&locale, error));
  char *end;
  *number = strtod(value, &end);
  c_locale_leave(&locale);
  if (end == value || *end || isspace((unsigned char)*value) || !isfinite(*number))
    return FAIL(error, SK_ERROR_ARGUMENT, "%s must be a finite number, not '%s'", name, value);
  return SK_OK;
}

static sk_status parse_parameter(const char *name, const char *value, Parameters *parameters,
                                 sk_error *error) {
  double number;
  TRY(options_number(name, value, &number, error));
  return parameters_set(parameters, name, number, error);
}

static sk_status refuse_name(const Model *model, const char *option, const char *others, sk_error *error) {
  char inputs[256] = "";
  for (ParameterId id = 0; id < model->input_count; id++)
    append_to_list(inputs, sizeof inputs, parameter_name(model, id));
  return FAIL(error, SK_ERROR_ARGUMENT,
              "unknown option '%.*s': use %sbackend, precision, spacelike-widths, schedule, "
              "maxrregcount, arch, wavefront, device, rng, tunings, card, ignore-block, layout, "
              "wavefunctions, "
              "max-private, parameters, tables, split, graph, or one of the parameters %s",
              (int)strcspn(option, "="), option, others, inputs);
}

static sk_status parse_option(const char *option, const char *others, Options *options,
                              sk_error *error) {
  const char *equals = strchr(option, '=');
  if (!equals || !equals[1])
    return FAIL(error, SK_ERROR_ARGUMENT, "the option '%s' is not of the form name=value", option);
  const char *value = equals + 1;
  char name[32];
  snprintf(name, sizeof name, "%.*s", (int)(equals - option), option);
  int index;
  if (strcmp(name, backend_choice.name) == 0) {
    TRY(backend_find(value, &options->backend, error));
  } else if (strcmp(name, precision_choice.name) == 0) {
    TRY(choose(&precision_choice, value, &index, error));
    options->precision = (Precision)index;
  } else if (strcmp(name, widths_choice.name) == 0) {
    TRY(choose(&widths_choice, value, &index, error));
    options->widths = (WidthRule)index;
    options->widths_are_given = true;
  } else if (strcmp(name, schedule_choice.name) == 0) {
    TRY(choose(&schedule_choice, value, &index, error));
    options->schedule = (ScheduleKind)index;
  } else if (strcmp(name, "maxrregcount") == 0) {
    TRY(parse_registers(value, &options->max_registers, error));
  } else if (strcmp(name, "arch") == 0) {
    options->arch = value;
  } else if (strcmp(name, wavefront_choice.name) == 0) {
    TRY(choose(&wavefront_choice, value, &index, error));
    options->wavefront = index == 0 ? 32 : 64;
  } else if (strcmp(name, "device") == 0) {
    TRY(parse_device(value, &options->gpu, error));
  } else if (strcmp(name, rng_choice.name) == 0) {
    TRY(choose(&rng_choice, value, &index, error));
    options->rng = (Rng)index;
  } else if (is_switch(name)) {
    TRY(switch_parse(name, value, &options->switches, error));
  } else if (strcmp(name, "tunings") == 0) {
    options->tunings = value;
  } else if (strcmp(name, "card") == 0) {
    TRY(card_read(options->parameters.model, value, &options->card, error));
    options->parameters = options->card.parameters;
  } else if (strcmp(name, "ignore-block") == 0) {
    TRY(card_extras_ignore(options->parameters.model, &options->ignored_blocks, value, error));
  } else if (model_find_parameter(options->parameters.model, name) != PARAMETER_NONE) {
    TRY(parse_parameter(name, value, &options->parameters, error));
  } else {
    return refuse_name(options->parameters.model, option, others, error);
  }
  return SK_OK;
}

sk_status options_parse(const char *const *list, Options *options, sk_error *error) {
  const Model *model;
  TRY(standard_model(&model, error));
  return options_parse_among(model, list, "", options, error);
}

sk_status options_parse_among(const Model *model, const char *const *list, const char *others, Options *options,
                              sk_error *error) {
  *options = (Options){.backend = &cpu_backend,
                       .arch = "",
                       .gpu = ANY_GPU,
                       .tunings = "",
                       .precision = PRECISION_DOUBLE,
                       .schedule = SCHEDULE_AUTO,
                       .parameters = parameters_default(model)};
  for (; list && *list; list++)
    TRY(parse_option(*list, others, options, error));
  if (options->max_registers && options->backend != &cuda_backend &&
      options->backend != &hip_backend)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "maxrregcount applies to the cuda and hip back ends, not to %s",
                options->backend->name);
  if (options->gpu != ANY_GPU && !options->backend->count)
    return FAIL(error, SK_ERROR_ARGUMENT, "device applies to the cuda and hip back ends, not to %s",
                options->backend->name);
  if (options->wavefront && options->backend != &hip_backend)
    return FAIL(error, SK_ERROR_ARGUMENT, "wavefront applies to the hip back end, not to %s",
                options->backend->name);
  return switches_check_backend(&options->switches, options->backend, error);
}
