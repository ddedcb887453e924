/* The Standard Model's parameters: the inputs, and what MadGraph derives from them. */
#ifndef SIGMAKIN_MODEL_PARAMETERS_H
#define SIGMAKIN_MODEL_PARAMETERS_H

#include "sigmakin.h"

typedef enum {
  PARAMETER_NONE = -1, /* a mass or width that is always zero */
  PARAMETER_AEWM1,
  PARAMETER_GF,
  PARAMETER_AS,
  PARAMETER_MZ,
  PARAMETER_MH,
  /* From here to the last input, zero is allowed. */
  PARAMETER_MT,
  PARAMETER_MB,
  PARAMETER_MC,
  PARAMETER_MTA,
  PARAMETER_MM,
  PARAMETER_ME,
  PARAMETER_YMT,
  PARAMETER_YMB,
  PARAMETER_YMC,
  PARAMETER_YMTAU,
  PARAMETER_YMM,
  PARAMETER_YME,
  PARAMETER_WT,
  PARAMETER_WZ,
  PARAMETER_WW,
  PARAMETER_WH,
  PARAMETER_WTAU,
  /* Derived, and never zero. */
  PARAMETER_MW,
  PARAMETER_AEW,
  PARAMETER_GS,
  PARAMETER_EE,
  PARAMETER_SW,
  PARAMETER_CW,
  PARAMETER_VEV,
  PARAMETER_LAMBDA,
  PARAMETER_GW,        /* the W coupling of fermions, e / (sqrt(2) sw) */
  PARAMETER_ZL_UP,     /* T3 - Q sw^2 of left-handed up-type quarks, */
  PARAMETER_ZL_DOWN,   /* down-type quarks */
  PARAMETER_ZL_LEPTON, /* and charged leptons */
  PARAMETER_COUNT,
  PARAMETER_INPUTS = PARAMETER_MW
} ParameterId;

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

/* Computes the derived values. One that is not real, or is zero or out of range, is unknown. */
void parameters_derive(Parameters *parameters);

/* Sets an input and derives the rest. A refused value leaves `parameters` as they were. */
sk_status parameters_set(Parameters *parameters, const char *name, double value, sk_error *error);

/* A bit for each input that is zero: all that a plan knows of the values. Unknown is not zero. */
uint32_t parameters_zeros(const Parameters *parameters);

/* A bit for each input that is unknown. */
uint32_t parameters_unknown(const Parameters *parameters);

#endif
