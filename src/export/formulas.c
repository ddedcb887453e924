#include "export/formulas.h"

#include "support/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Prints the number with the fewest digits, from 15 on, that read back as the same double. The
 * thread's locale must be "C". */
static void add_number(Text *text, double number) {
  char digits[32] = "NAN";
  for (int precision = 15; precision <= 17 && !isnan(number); precision++) {
    snprintf(digits, sizeof digits, "%.*g", precision, number);
    if (strtod(digits, NULL) == number)
      break;
  }
  text_add(text, "%s", digits);
}

const char *formulas_fields(Arena *arena, const Parameters *parameters) {
  const Model *model = parameters->model;
  Text text = {.arena = arena};
  for (ParameterId id = 0; id < model->input_count; id++) {
    text_add(&text, "  double %s; /* ", parameter_name(model, id));
    if (isnan(parameters->value[id]))
      text_add(&text, "unknown, and not needed");
    else
      add_number(&text, (double)parameters->value[id]);
    text_add(&text, " */\n");
  }
  return text.data;
}

const char *formulas_defaults(Arena *arena, const Parameters *parameters) {
  const Model *model = parameters->model;
  Text text = {.arena = arena};
  for (ParameterId id = 0; id < model->input_count; id++) {
    text_add(&text, "  given.%s = ", parameter_name(model, id));
    add_number(&text, (double)parameters->value[id]);
    text_add(&text, ";\n");
  }
  return text.data;
}

const char *formulas_check_inputs(Arena *arena, const Parameters *parameters) {
  const Model *model = parameters->model;
  Text text = {.arena = arena};
  for (ParameterId id = 0; id < model->input_count; id++) {
    const long double value = parameters->value[id];
    const Parameter *input = &model->parameters[id];
    const char *known = input->is_coupling && input->may_be_negative ? "COUPLING"
                        : value == 0                                 ? "ZERO"
                        : input->may_be_negative                     ? "NONZERO"
                                                                     : "POSITIVE";
    text_add(&text, "  %s(%d, %s);\n", isnan(value) ? "UNUSED" : known, id,
             parameter_name(model, id));
  }
  return text.data;
}

/* Prints the steps of a UFO model's formula, and returns the expression for its real value. */
static const char *add_steps(Text *text, Table *printed, const Formula *formula) {
  Text value = {.arena = text->arena};
  text_add(&value, "checked_real(z%d, 0)", formula_print_steps(text, printed, formula));
  return value.data;
}

/* The printed code must follow parameters_derive, so that an export gets the library's values. */
const char *formulas_derivation(Arena *arena, const Model *model) {
  Text text = {.arena = arena};
  text_add(&text, "%s", "");
  Table printed = {0};
  for (ParameterId id = model->input_count; id < model->parameter_count; id++) {
    const Parameter *parameter = &model->parameters[id];
    const char *steps = model->is_default ? NULL : add_steps(&text, &printed, parameter->formula);
    text_add(&text, "  value[%d] = %s", id, parameter->hidden ? "" : "usable(");
    if (steps)
      text_add(&text, "%s", steps);
    else
      formula_print(&text, parameter->formula);
    if (!parameter->hidden)
      text_add(&text, ", %d)", parameter->may_vanish);
    text_add(&text, "; /* %s */\n", parameter->name);
  }
  if (!model->is_default)
    text_add(&text, "  (void)usable; /* a model may have no derived mass or width */\n");
  return text.data;
}

const char *formulas_check_derived(Arena *arena, const Parameters *parameters,
                                   const Program *program) {
  const Model *model = parameters->model;
  Text text = {.arena = arena};
  const ParameterSet used = program_parameters(program);
  for (ParameterId id = model->input_count - 1; parameter_set_next(&used, &id);)
    text_add(&text, "  DERIVED(%d, %s);\n", id, parameter_name(model, id));
  for (ParameterId id = model->input_count; id < model->parameter_count; id++) {
    const Parameter *derived = &model->parameters[id];
    if (!model->is_default && !derived->is_coupling && !derived->hidden &&
        !isnan(parameters->value[id]))
      text_add(&text, "  KEEPS_ZERO(%d, %d, %s);\n", id, parameters->value[id] == 0, derived->name);
  }
  return text.data ? text.data : "";
}

const char *formulas_masses(Arena *arena, const Program *program, const Process *process) {
  const Model *model = process->model;
  Text text = {.arena = arena};
  for (int leg = 0; leg < process->legs; leg++) {
    const ParameterId mass = program_leg_mass(program, leg);
    if (mass == PARAMETER_NONE)
      text_add(&text, "  masses[%d] = 0;\n", leg);
    else
      text_add(&text, "  masses[%d] = (double)value[%d]; /* %s */\n", leg,
               model->parameters[mass].magnitude, parameter_name(model, mass));
  }
  return text.data;
}

/* A UFO model's own names could be those of the export's variables. */
static const char *variable_name(Arena *arena, const Model *model, ParameterId id) {
  Text name = {.arena = arena};
  text_add(&name, "factor%d", id);
  return model->is_default ? parameter_name(model, id) : name.data;
}

static void add_variable(Text *text, Table *printed, const Model *model, ParameterId id) {
  const char *name = variable_name(text->arena, model, id);
  if (id < FIRST_COUPLING) {
    text_add(text, "  const long double %s = value[%d];\n", name, id);
    return;
  }
  const char *value = add_steps(text, printed, model_parameter(model, id)->formula);
  text_add(text, "  const long double %s = %s;\n", name, value);
  text_add(text, "  if (!isfinite(%s))\n", name);
  text_add(text, "    return \"the inputs leave no usable value for a coupling\";\n");
}

/* The factors are printed in the order in which parameters_factor multiplies them, so that an
 * export rounds as the library does. */
const char *formulas_arguments(Arena *arena, const Model *model, const Program *program) {
  Text names = {.arena = arena}, formulas = {.arena = arena};
  Table named = {0}, printed = {0};
  text_add(&names, "%s", "");
  text_add(&formulas, "%s", "");
  for (int k = 0; k < program_info(program)->arguments; k++) {
    const Factor *factor = program_argument(program, k);
    text_add(&formulas, "  argument[%d] = %d.0L", k, factor->numerator);
    if (factor->denominator != 1)
      text_add(&formulas, " / %d", factor->denominator);
    for (int place = 0; place < factor_length(factor); place++) {
      const ParameterId id = factor->parameter[place];
      const char *name = variable_name(arena, model, id);
      const int known = named.keys.count;
      if (table_intern(arena, &named, &id, sizeof id) == known)
        add_variable(&names, &printed, model, id);
      for (int times = abs(factor->power[place]); times; times--)
        text_add(&formulas, " %c %s", factor->power[place] > 0 ? '*' : '/', name);
    }
    text_add(&formulas, ";\n");
  }
  text_add(&names, "%s", formulas.data);
  return names.data;
}
