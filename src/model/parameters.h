/* The values of a model's parameters: the inputs, and what its formulas derive from them. */
#ifndef SIGMAKIN_MODEL_PARAMETERS_H
#define SIGMAKIN_MODEL_PARAMETERS_H

#include "model/model.h"

/* NaN stands for a value that a card leaves unknown, and for those that follow from it. */
typedef struct {
  const Model *model;
  long double value[MAX_PARAMETERS];
} Parameters;

Parameters parameters_default(const Model *model);

/* With the model's broad widths times `fraction`. */
Parameters parameters_narrowed(const Parameters *parameters, double fraction);

/* Computes the derived values. One that is not real, is out of range, or is zero though it may not
 * vanish, is unknown. */
void parameters_derive(Parameters *parameters);

/* The first derived value that is unknown although its inputs are known, and that follows from
 * `input` unless that is PARAMETER_NONE. PARAMETER_NONE if there is none. */
ParameterId parameters_first_unusable(const Parameters *parameters, ParameterId input);

/* Sets an input and derives the rest. A refused value leaves `parameters` as they were. */
sk_status parameters_set(Parameters *parameters, const char *name, double value, sk_error *error);

/* The inputs that are zero: all that a kernel knows of the values. Unknown is not zero. */
ParameterSet parameters_zeros(const Parameters *parameters);

/* The inputs that are unknown, of those that a parameter follows from. */
ParameterSet parameters_unknown_inputs(const Parameters *parameters, ParameterId id);

/* The name and the value of model_shown_parameter(index), unless their pointers are NULL. Returns
 * false past the last. */
bool parameters_show(const Parameters *parameters, int index, const char **name, double *value);

static inline const char *parameter_name(const Model *model, ParameterId id) {
  return model->parameters[id].name;
}

/* In GeV. A massless particle has no width. */
double particle_mass(int particle, const Parameters *parameters);
double particle_width(int particle, const Parameters *parameters);

#endif
