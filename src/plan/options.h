/* Turns the "name=value" options of a plan into the struct that the planner reads. Their names,
 * choices and defaults are in options/rows.h. */
#ifndef SIGMAKIN_PLAN_OPTIONS_H
#define SIGMAKIN_PLAN_OPTIONS_H

#include "backend/backend.h"
#include "model/card.h"
#include "options/value.h"
#include "sigmakin/tuning.h"

/* These two are in the order of their rows' choices, as WidthRule and ScheduleKind are. */
typedef enum {
  PRECISION_DOUBLE,
  PRECISION_MIXED,
  PRECISION_FLOAT_CURRENTS,
  PRECISION_FLOAT,
  PRECISION_GUARDED
} Precision;

typedef enum { RNG_PHILOX, RNG_XORWOW, RNG_XORWOW_FULL } Rng;

typedef struct {
  const Backend *backend;
  const char *arch, *tunings; /* they point into the list, and are empty if not given */
  Precision precision;
  WidthRule widths;
  bool widths_are_given; /* if not, a collision or a reweighting chooses the rule */
  ScheduleKind schedule;
  int max_registers, wavefront; /* 0 if not given */
  int gpu;                      /* ANY_GPU if not given */
  Rng rng;
  Switches switches;
  Card card;
  IgnoredBlocks ignored_blocks;
  Parameters parameters;
  ParameterSet assigned; /* the inputs that the option "set" names */

  /* No option sets the rest. */
  uint32_t gauge_legs;      /* as in Request, for the tests of gauge invariance */
  double veto_range;        /* in widths, for a job that applies the veto of "$"; otherwise 0 */
  bool one_product;         /* allows a 2 > 1 process, which only a collision can use */
  const Tuning *candidate;  /* the kernel that the tuner wants to try */
  const char *cache_folder; /* the tuner's, as in Kernel */
} Options;

/* Returns the request's precision as the option spells it. Tuning files hold that name, so no
 * precision's name may change. */
const char *precision_name(const Request *request);
void precision_apply(Precision precision, Request *request);

/* Selects the wide back end, and drops the options that concern only compiled kernels and GPUs. */
void options_use_double_double(Options *options);

const char *rng_name(Rng rng);

sk_status backend_find(const char *name, const Backend **backend, sk_error *error);

/* Opens the model that a job's options name. The others can be parsed only with it, since they may
 * set its parameters. The caller must release it. */
sk_status options_open_model(const char *const *list, const Model **model, sk_error *error);

/* Parses a plan's options, among which the parameters of `model` may stand. `list` is NULL or ends
 * with NULL, and must outlive the result. */
sk_status options_parse_among(const Model *model, const char *const *list, Options *options,
                              sk_error *error);

/* The same, followed by options_drop_mixing if the CKM matrix cannot change the process. */
sk_status options_parse_for(const char *process, const Model *model, const char *const *list,
                            Options *options, sk_error *error);

/* Parsing gives the default model a CKM matrix if the options have one, so a job takes its model
 * from their parameters. This takes the matrix away again. */
void options_drop_mixing(Options *options);

/* As options_parse_among, for the Standard Model. */
sk_status options_parse(const char *const *list, Options *options, sk_error *error);

/* ---- For the jobs that make plans, and have more options than a plan has */

/* Stores a value in a job's options, or passes it to options_store if it is for the job's plans. */
typedef sk_status OptionStore(const OptionValue *value, void *job_options, sk_error *error);

sk_status options_store(const OptionValue *value, Options *options, sk_error *error);

/* Calls `store` with the presets of the job's rows, and then with the values in `list`. `options`
 * is the part of `job_options` that the job's plans get, which this initialises. */
sk_status options_parse_job(OptionScope job, const Model *model, const char *const *list,
                            OptionStore *store, void *job_options, Options *options,
                            sk_error *error);

#endif
