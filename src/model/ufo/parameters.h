/* Translates a UFO model's parameters and formulas. */
#ifndef SIGMAKIN_MODEL_UFO_PARAMETERS_H
#define SIGMAKIN_MODEL_UFO_PARAMETERS_H

#include "model/ufo/translation.h"

/* Adds the inputs, and of the derived parameters only those that code asks for by their role, such
 * as masses. The others are just parts of formulas. */
sk_status ufo_add_parameters(UfoTranslation *ufo, sk_error *error);

/* Translates the formula of the object `name`, in terms of the model's inputs. */
UfoValue ufo_formula(UfoTranslation *ufo, UfoOrigin origin, const char *name, const char *text);

/* The same for a part of an expression. */
sk_status ufo_formula_of_expression(UfoTranslation *ufo, const Expression *expression,
                                    const Formula **formula, sk_error *error);

#endif
