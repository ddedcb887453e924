/* The "name=value" options of a plan. */
#ifndef SIGMAKIN_PLAN_OPTIONS_H
#define SIGMAKIN_PLAN_OPTIONS_H

#include "backend/backend.h"
#include "model/card.h"
#include "sigmakin/tuning.h"

typedef enum {
  PRECISION_DOUBLE,
  PRECISION_MIXED,
  PRECISION_FLOAT_CURRENTS,
  PRECISION_FLOAT
} Precision;

typedef enum { RNG_PHILOX, RNG_XORWOW, RNG_XORWOW_FULL } Rng;

typedef struct {
  const Backend *backend;
  const char *arch;    /* points into the list; empty if not given */
  const char *tunings; /* the same */
  Precision precision;
  WidthRule widths;
  bool widths_are_given;
  ScheduleKind schedule;
  int max_registers, wavefront; /* 0 if not given */
  int gpu;                      /* ANY_GPU if not given */
  Rng rng;
  Switches switches;
  Card card;
  IgnoredBlocks ignored_blocks;
  Parameters parameters;
  uint32_t gauge_legs; /* as in Request; no option sets it, as only tests need it */
  bool one_product;    /* to take a 2 > 1; no option sets it */
  /* Only the tuner sets these: a candidate to build, and Kernel's cache_folder. */
  const Tuning *candidate;
  const char *cache_folder;
} Options;

/* As the option spells it. Tuning files hold it, so no precision's name may change. */
const char *precision_name(const Request *request);
void precision_apply(Precision precision, Request *request);

/* Takes the wide back end, and drops what concerns only compiled kernels and GPUs. */
void options_use_double_double(Options *options);

const char *rng_name(Rng rng);

sk_status backend_find(const char *name, const Backend **backend, sk_error *error);

/* `list` is NULL or ends with NULL. Of two values for one name, the later counts. */
sk_status options_parse(const char *const *list, Options *options, sk_error *error);

/* The same, for any model, and a caller with options of its own. `others` starts the list of names in a message.
 */
sk_status options_parse_among(const Model *model, const char *const *list, const char *others, Options *options,
                              sk_error *error);

/* A finite number, whatever the locale. */
sk_status options_number(const char *name, const char *value, double *number, sk_error *error);

#endif
