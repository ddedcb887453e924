/* The built-in model: MadGraph's `sm`, in unitary gauge and with a unit CKM matrix. */
#ifndef SIGMAKIN_MODEL_STANDARD_MODEL_H
#define SIGMAKIN_MODEL_STANDARD_MODEL_H

#include "model/builder.h"

#define STANDARD_MODEL_NAME "sm"

/* Returns the Standard Model, which is built on first use and then shared until the program
 * ends. */
sk_status standard_model(const Model **model, sk_error *error);

/* The two halves of its description for model_build. A model that extends it adds its own inputs
 * between the two calls, since all inputs come before the derived parameters. */
void standard_model_inputs(ModelBuilder *builder);
void standard_model_rest(ModelBuilder *builder);

#endif
