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
  PARAMETER_MTA,
  PARAMETER_YMT,
  PARAMETER_YMB,
  PARAMETER_YMTAU,
  PARAMETER_WT,
  PARAMETER_WZ,
  PARAMETER_WW,
  PARAMETER_WH,
  /* Derived. */
  PARAMETER_MW,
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

typedef struct {
  long double value[PARAMETER_COUNT];
} Parameters;

/* MadGraph's defaults for its model `sm`. */
Parameters parameters_default(void);

const char *parameter_name(ParameterId id);

/* Ignores letter case. Returns PARAMETER_NONE for an unknown name. */
ParameterId parameter_find(const char *name);

/* Sets an input and derives the rest. A refused value leaves `parameters` as they were. */
sk_status parameters_set(Parameters *parameters, const char *name, double value, sk_error *error);

/* A bit for each parameter that is zero: all that a plan knows of the values. */
uint32_t parameters_zeros(const Parameters *parameters);

#endif
