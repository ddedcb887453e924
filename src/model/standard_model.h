/* The Standard Model as MadGraph's `sm` has it, in unitary gauge. It is the default model, and the
 * base of the others that are built in. */
#ifndef SIGMAKIN_MODEL_STANDARD_MODEL_H
#define SIGMAKIN_MODEL_STANDARD_MODEL_H

#include "model/builder.h"

#define STANDARD_MODEL_NAME "sm"
#define BLOCK_WOLFENSTEIN "WOLFENSTEIN"

enum { STANDARD_QCD, STANDARD_QED }; /* the numbers of its coupling orders */

/* Quark mixing adds Wolfenstein's lambda, A, rho and eta to the inputs, after all others. */
enum { STANDARD_INPUTS = 22, MIXING_INPUTS = 4 };

/* Returns the default model with a unit CKM matrix, which is built on first use and then shared
 * until the program ends. */
sk_status standard_model(const Model **model, sk_error *error);

/* The default model also has a form with quark mixing, which is shared in the same way; see
 * mixing.h. These two turn one form into the other, and return any other model as it is. */
const Model *standard_model_mixed(const Model *model);
const Model *standard_model_unmixed(const Model *model);

/* Returns Wolfenstein's lambda for the mixed form, and PARAMETER_NONE for any other model. */
ParameterId standard_model_first_mixing_input(const Model *model);

/* Does what model_make_masses_complex does, but gives the default model its two forms again. */
sk_status model_use_complex_masses(const Model **model, sk_error *error);

/* The two halves of its description for model_build. A model that extends it adds its own inputs
 * between the two calls, since all inputs come before the derived parameters. */
void standard_model_inputs(ModelBuilder *builder);
void standard_model_rest(ModelBuilder *builder);

/* Returns an input, for a description that adds them itself. That may change their defaults, and
 * leave out a fermion's mass, width or Yukawa mass or make it a restricted 0. The quarks mix if it
 * adds the inputs of mixing. */
Parameter standard_model_input(int index);

#endif
