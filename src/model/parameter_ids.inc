/* The Standard Model's parameters, inputs first. Exported kernels hold this text too. */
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
