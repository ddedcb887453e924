/* Lets the default model follow a card's CKM matrix.
 *
 * That model has two forms. The unmixed one has fewer vertices, and conserves each generation of
 * quarks. The mixed one has the same particles and inputs under the same numbers, and four more
 * inputs for the matrix. A job reads its cards and options for the mixed form, and then drops the
 * mixing unless it has an effect. These functions leave the parameters of other models alone. */
#ifndef SIGMAKIN_MODEL_MIXING_H
#define SIGMAKIN_MODEL_MIXING_H

#include "model/parameters.h"

/* Whether the parameters are those of the mixed form, and may give another than the unit matrix. */
bool parameters_mix(const Parameters *parameters);

/* Turns the unmixed form into the mixed one, with a unit matrix. */
void parameters_allow_mixing(Parameters *parameters);

/* Turns the mixed form into the unmixed one. The parameters may be those of an empty Card. */
void parameters_drop_mixing(Parameters *parameters);

#endif
