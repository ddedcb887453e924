/* Models for the tests. Both last until the program ends. */
#ifndef SIGMAKIN_TESTS_MODELS_H
#define SIGMAKIN_TESTS_MODELS_H

#include "model/parameters.h"

const Model *sm(void);

/* The Standard Model with a heavy vector zp, which couples to electrons and muons through the
 * order NP, and with so many idle particles and parameters before it that no small set holds it. */
const Model *sm_with_zp(void);

/* These look a name up in the Standard Model, and fail the test if it is not there. */
ParameterId sm_parameter(const char *name);
int sm_particle(const char *name);

/* The inputs that are zero by default. */
ParameterSet sm_zeros(void);

#endif
