/* What MadGraph's heft adds to the Standard Model: point-like couplings of the Higgs boson to
 * gluons and to photons, in place of the loops, and a pseudoscalar h1 that couples only to gluons.
 */
#ifndef SIGMAKIN_MODEL_BUILT_IN_HEFT_H
#define SIGMAKIN_MODEL_BUILT_IN_HEFT_H

#include "model/builder.h"

enum { HEFT_INPUTS = 2 };

Parameter heft_input(int index);

/* Call it after standard_model_rest. */
void heft_rest(ModelBuilder *builder);

#endif
