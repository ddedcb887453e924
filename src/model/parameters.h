/* The Standard Model's parameters: the inputs, and what MadGraph derives from them. */
#ifndef SIGMAKIN_MODEL_PARAMETERS_H
#define SIGMAKIN_MODEL_PARAMETERS_H

#include "sigmakin.h"

#include "model/parameter_ids.inc"

_Static_assert(PARAMETER_INPUTS <= 32 && PARAMETER_COUNT <= 64, "sets of parameters are bit masks");

/* NaN stands for a value that a card leaves unknown, and for those that follow from it. */
typedef struct {
  long double value[PARAMETER_COUNT];
} Parameters;

/* MadGraph's defaults for its model `sm`. */
Parameters parameters_default(void);

const char *parameter_name(ParameterId id);

/* Ignores letter case. Returns PARAMETER_NONE for an unknown name. */
ParameterId parameter_find(const char *name);

/* A bit for each input that a parameter follows from. An input follows from itself. */
uint32_t parameter_inputs(ParameterId id);

static inline bool parameter_may_vanish(ParameterId id) {
  return id >= PARAMETER_MT && id < PARAMETER_INPUTS;
}

/* The widths that are large enough to spoil gauge cancellations. */
static inline bool parameter_is_narrowed(ParameterId id) {
  return id == PARAMETER_WT || id == PARAMETER_WZ || id == PARAMETER_WW;
}

/* With those widths times `fraction`. */
Parameters parameters_narrowed(const Parameters *parameters, double fraction);

/* Computes the derived values. One that is not real, or is zero or out of range, is unknown. */
void parameters_derive(Parameters *parameters);

/* Sets an input and derives the rest. A refused value leaves `parameters` as they were. */
sk_status parameters_set(Parameters *parameters, const char *name, double value, sk_error *error);

/* A bit for each input that is zero: all that a plan knows of the values. Unknown is not zero. */
uint32_t parameters_zeros(const Parameters *parameters);

/* A bit for each input that is unknown. */
uint32_t parameters_unknown(const Parameters *parameters);

#endif
