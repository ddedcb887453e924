/* A plan, as the rest of the library and its tests see it. */
#ifndef SIGMAKIN_PLAN_PLAN_H
#define SIGMAKIN_PLAN_PLAN_H

#include "plan/options.h"
#include "plan/switch_options.h"
#include "support/error.h"
#include "system/files.h"

typedef struct BreakdownKernel BreakdownKernel;

struct sk_plan {
  const Backend *backend;
  Kernel kernel;
  Card card;
  IgnoredBlocks ignored_blocks;
  Parameters parameters;
  WidthRule widths;      /* as it was asked for */
  double width_fraction; /* 1, unless its owner factors the resonances out */
  bool arch_is_named;
  Rng rng;
  Tuning tuning;           /* what the kernel is built from */
  Path tuning_file;        /* empty if none is in use */
  sk_error tuning_warning; /* empty unless a stored tuning has given way to the default */
  sk_plan_info info;
  SwitchText switches, layout; /* for `info` */
  pthread_mutex_t breakdown_lock;
  BreakdownKernel *breakdown; /* NULL until it is asked for */
};

/* Refuses a NULL argument of a public function. */
#define REQUIRE(pointer, error)                                                                    \
  do {                                                                                             \
    if (!(pointer))                                                                                \
      return FAIL(error, SK_ERROR_ARGUMENT, "%s: %s is NULL", __func__, #pointer);                 \
  } while (0)

/* sk_plan_create, with the options parsed. */
sk_status plan_create(const char *process, const Options *options, sk_plan **plan, sk_error *error);

/* Refuses a plan whose parameters are part of its code. */
sk_status plan_allow_new_parameters(const sk_plan *plan, sk_error *error);

/* Refuses parameters, with the plan's zeros, under which other propagators would have widths. */
sk_status plan_check_widths(const sk_plan *plan, const Parameters *parameters, sk_error *error);

/* Computes the kernels' arguments from the plan's parameters. */
void plan_update_arguments(sk_plan *plan);

/* The part of sk_plan_load that finds the device, which is quick. */
sk_status plan_connect(sk_plan *plan, sk_error *error);

#endif
