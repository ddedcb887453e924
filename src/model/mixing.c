#include "model/mixing.h"

#include "model/standard_model.h"

/* Every element off the diagonal has a power of lambda, which is the first input of mixing. */
bool parameters_mix(const Parameters *parameters) {
  const ParameterId lambda = standard_model_first_mixing_input(parameters->model);
  return lambda != PARAMETER_NONE && parameters->value[lambda] != 0;
}

static void move_to(Parameters *parameters, const Model *model) {
  if (model == parameters->model)
    return;
  parameters->model = model;
  for (ParameterId id = standard_model_unmixed(model)->input_count; id < MAX_PARAMETERS; id++)
    parameters->value[id] = 0;
  parameters_derive(parameters);
}

void parameters_allow_mixing(Parameters *parameters) {
  move_to(parameters, standard_model_mixed(parameters->model));
}

void parameters_drop_mixing(Parameters *parameters) {
  if (parameters->model)
    move_to(parameters, standard_model_unmixed(parameters->model));
}
