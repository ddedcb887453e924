/* Sets a model's inputs, and evaluates the parameters that are derived from them. */
#include "model/parameters.h"

#include "support/error.h"

#include <math.h>
#include <stdlib.h>

Parameters parameters_default(const Model *model) {
  Parameters parameters = {.model = model};
  for (ParameterId id = 0; id < model->input_count; id++)
    parameters.value[id] = model->parameters[id].default_value;
  parameters_derive(&parameters);
  return parameters;
}

Parameters parameters_narrowed(const Parameters *parameters, double fraction) {
  Parameters narrowed = *parameters;
  for (ParameterId id = 0; id < parameters->model->input_count; id++)
    narrowed.value[id] *= parameters->model->parameters[id].broad ? fraction : 1;
  return narrowed;
}

/* An exported kernel repeats this computation in the code that export/formulas.c prints. */
void parameters_derive(Parameters *parameters) {
  const Model *model = parameters->model;
  FormulaEvaluator evaluator = {.values = parameters->value};
  for (ParameterId id = model->input_count; id < model->parameter_count; id++) {
    const Parameter *parameter = &model->parameters[id];
    const long double value = formula_value(parameter->formula, &evaluator);
    const bool usable =
        parameter->hidden || isnormal((double)value) || (parameter->may_vanish && value == 0);
    parameters->value[id] = usable ? value : NAN;
  }
}

ParameterSet parameters_unknown_inputs(const Parameters *parameters, ParameterId id) {
  ParameterSet unknown = {0};
  const ParameterSet *inputs = &parameters->model->parameters[id].inputs;
  for (ParameterId input = -1; parameter_set_next(inputs, &input);)
    if (isnan(parameters->value[input]))
      parameter_set_add(&unknown, input);
  return unknown;
}

ParameterId parameters_first_unusable(const Parameters *parameters, ParameterId input) {
  const Model *model = parameters->model;
  for (ParameterId id = model->input_count; id < model->parameter_count; id++) {
    const Parameter *derived = &model->parameters[id];
    if (!isnan(parameters->value[id]) || derived->hidden ||
        (input != PARAMETER_NONE && !parameter_set_has(&derived->inputs, input)))
      continue;
    const ParameterSet unknown = parameters_unknown_inputs(parameters, id);
    if (parameter_set_is_empty(&unknown))
      return id;
  }
  return PARAMETER_NONE;
}

bool input_takes(const Parameter *input, double value) {
  return isfinite(value) &&
         (value > 0 || (value == 0 ? input->may_vanish : input->may_be_negative));
}

sk_status parameters_set(Parameters *parameters, const char *name, double value, sk_error *error) {
  const Model *model = parameters->model;
  const ParameterId id = model_find_parameter(model, name);
  if (id == PARAMETER_NONE)
    return FAIL(error, SK_ERROR_ARGUMENT, "unknown parameter '%s'", name);
  const Parameter *input = &model->parameters[id];
  if (input->is_restricted)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s is fixed by the restriction of %s, and cannot be set",
                input->name, model->title);
  if (input->formula)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s is derived from the inputs and cannot be set",
                input->name);
  if (!input_takes(input, value))
    return FAIL(error, SK_ERROR_ARGUMENT, "%s must be a %s number, not %g", input->name,
                input->may_be_negative ? "finite"
                : input->may_vanish    ? "non-negative"
                                       : "positive",
                value);
  Parameters changed = *parameters;
  changed.value[id] = value;
  parameters_derive(&changed);
  const ParameterId unusable = parameters_first_unusable(&changed, id);
  if (unusable != PARAMETER_NONE)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s = %g leaves no usable value for %s", input->name,
                value, parameter_name(model, unusable));
  *parameters = changed;
  return SK_OK;
}

ParameterSet parameters_zeros(const Parameters *parameters) {
  ParameterSet zeros = {0};
  for (ParameterId id = 0; id < parameters->model->parameter_count; id++) {
    const Parameter *parameter = &parameters->model->parameters[id];
    if (parameters->value[id] == 0 && !parameter->is_coupling && !parameter->hidden)
      parameter_set_add(&zeros, id);
  }
  return zeros;
}

long double parameters_factor(const Parameters *parameters, FormulaEvaluator *evaluator,
                              const Factor *factor) {
  long double value = factor_fraction_value(factor);
  for (int k = 0, length = factor_length(factor); k < length; k++) {
    const ParameterId id = factor->parameter[k];
    const long double base =
        id < FIRST_COUPLING
            ? parameters->value[id]
            : formula_value(model_parameter(parameters->model, id)->formula, evaluator);
    for (int times = abs(factor->power[k]); times; times--)
      value = factor->power[k] > 0 ? value * base : value / base;
  }
  return value;
}

bool parameters_show(const Parameters *parameters, int index, const char **name, double *value) {
  const ParameterId id = model_shown_parameter(parameters->model, index);
  if (id != PARAMETER_NONE && name)
    *name = parameter_name(parameters->model, id);
  if (id != PARAMETER_NONE && value)
    *value = (double)parameters->value[id];
  return id != PARAMETER_NONE;
}

double particle_mass(int particle, const Parameters *parameters) {
  const ParameterId mass = parameters->model->particles[particle].mass;
  return mass == PARAMETER_NONE ? 0 : fabs((double)parameters->value[mass]);
}

double particle_width(int particle, const Parameters *parameters) {
  const ParameterId width = parameters->model->particles[particle].width;
  const bool none = width == PARAMETER_NONE || particle_mass(particle, parameters) == 0;
  return none ? 0 : (double)parameters->value[width];
}
