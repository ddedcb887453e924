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

/* Returns a copy in which every width that the model marks as broad is multiplied by `fraction`. */
Parameters parameters_narrowed(const Parameters *parameters, double fraction);

/* Computes the derived values. A value becomes unknown if it is not real, is outside the range of a
 * double, or is zero although it may not vanish. */
void parameters_derive(Parameters *parameters);

/* Returns the first derived parameter that is unknown although all its inputs are known, such as MW
 * when MZ is too small, or PARAMETER_NONE. Unless `input` is PARAMETER_NONE, only the parameters
 * that depend on it count. */
ParameterId parameters_first_unusable(const Parameters *parameters, ParameterId input);

/* Whether the value is in the input's range. */
bool input_takes(const Parameter *input, double value);

/* Sets an input and derives the rest. A refused value leaves `parameters` as they were. */
sk_status parameters_set(Parameters *parameters, const char *name, double value, sk_error *error);

/* Returns the masses, widths and Yukawa masses that are zero, which is all that a kernel's code
 * depends on. An unknown value does not count as zero. */
ParameterSet parameters_zeros(const Parameters *parameters);

/* Returns a factor's value. The evaluator must be one of these parameters' values. */
long double parameters_factor(const Parameters *parameters, FormulaEvaluator *evaluator,
                              const Factor *factor);

/* Returns the unknown inputs among those that the parameter `id` depends on. */
ParameterSet parameters_unknown_inputs(const Parameters *parameters, ParameterId id);

/* Stores the name and the value of model_shown_parameter(index), where the pointers are not NULL.
 * Returns false if `index` is past the last. */
bool parameters_show(const Parameters *parameters, int index, const char **name, double *value);

static inline const char *parameter_name(const Model *model, ParameterId id) {
  return model_parameter(model, id)->name;
}

/* Both are in GeV, and the mass is without its sign. The width of a massless particle is 0,
 * whatever the card says. */
double particle_mass(int particle, const Parameters *parameters);
double particle_width(int particle, const Parameters *parameters);

#endif
