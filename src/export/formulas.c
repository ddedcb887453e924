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
    const char *known = value == 0 ? "ZERO" : "POSITIVE";
    text_add(&text, "  %s(%d, %s);\n", isnan(value) ? "UNUSED" : known, id,
             parameter_name(model, id));
  }
  return text.data;
}

/* The printed code must follow parameters_derive, so that an export gets the library's values. */
const char *formulas_derivation(Arena *arena, const Model *model) {
  Text text = {.arena = arena};
  text_add(&text, "%s", "");
  for (ParameterId id = model->input_count; id < model->parameter_count; id++) {
    const Parameter *parameter = &model->parameters[id];
    text_add(&text, "  value[%d] = %s", id, parameter->hidden ? "" : "usable(");
    formula_print(&text, parameter->formula);
    if (!parameter->hidden)
      text_add(&text, ", %d)", parameter->may_vanish);
    text_add(&text, "; /* %s */\n", parameter->name);
  }
  return text.data;
}

const char *formulas_check_derived(Arena *arena, const Model *model, const Program *program) {
  Text text = {.arena = arena};
  const ParameterSet used = program_parameters(program);
  for (ParameterId id = model->input_count - 1; parameter_set_next(&used, &id);)
    text_add(&text, "  DERIVED(%d, %s);\n", id, parameter_name(model, id));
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
      text_add(&text, "  masses[%d] = (double)value[%d]; /* %s */\n", leg, mass,
               parameter_name(model, mass));
  }
  return text.data;
}

/* The factors are printed in the order in which parameters_factor multiplies them, so that an
 * export rounds as the library does. */
const char *formulas_arguments(Arena *arena, const Model *model, const Program *program) {
  Text names = {.arena = arena}, formulas = {.arena = arena};
  ParameterSet named = {0};
  for (int k = 0; k < program_info(program)->arguments; k++) {
    const Factor *factor = program_argument(program, k);
    text_add(&formulas, "  argument[%d] = %d.0L", k, factor->numerator);
    if (factor->denominator != 1)
      text_add(&formulas, " / %d", factor->denominator);
    for (int place = 0; place < factor_length(factor); place++) {
      const ParameterId id = factor->parameter[place];
      const char *name = parameter_name(model, id);
      if (!parameter_set_has(&named, id))
        text_add(&names, "  const long double %s = value[%d];\n", name, id);
      parameter_set_add(&named, id);
      for (int times = abs(factor->power[place]); times; times--)
        text_add(&formulas, " %c %s", factor->power[place] > 0 ? '*' : '/', name);
    }
    text_add(&formulas, ";\n");
  }
  text_add(&names, "%s", formulas.data);
  return names.data;
}
