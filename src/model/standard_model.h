/* The built-in model: MadGraph's `sm`, in unitary gauge and with a unit CKM matrix. */
#ifndef SIGMAKIN_MODEL_STANDARD_MODEL_H
#define SIGMAKIN_MODEL_STANDARD_MODEL_H

#include "model/builder.h"

#define STANDARD_MODEL_NAME "sm"

/* It is built on first use, and then shared until the program ends. */
sk_status standard_model(const Model **model, sk_error *error);

/* Its description for model_build, in the order in which a builder needs it. A model that extends
 * it adds its own inputs between the two. */
void standard_model_inputs(ModelBuilder *builder);
void standard_model_rest(ModelBuilder *builder);

#endif
