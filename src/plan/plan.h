/* A plan: one process with its parameters, and the kernel that computes its |M|^2 on one back end.
 * This is what stands behind the public sk_plan. */
#ifndef SIGMAKIN_PLAN_PLAN_H
#define SIGMAKIN_PLAN_PLAN_H

#include "plan/breakdown.h"
#include "plan/kernel.h"
#include "plan/options.h"
#include "plan/switch_options.h"
#include "support/error.h"
#include "system/files.h"

struct sk_plan {
  const Model *model; /* the plan is one of its owners */
  const Backend *backend;
  Kernel kernel;
  Card card;
  IgnoredBlocks ignored_blocks;
  Parameters parameters;
  WidthRule widths;      /* as it was asked for */
  double width_fraction; /* 1, unless a collision factors the resonances out; see pole_scheme.h */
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

/* Parses the process and plans its kernel. Compiling and loading wait until they are needed. */
sk_status plan_create(const char *process, const Options *options, sk_plan **plan, sk_error *error);
void plan_destroy(sk_plan *plan);

/* Computes the kernels' arguments from the plan's parameters. */
void plan_update_arguments(sk_plan *plan);

/* Gets the second kernel ready to complete a collision's events, on the plan's back end or
 * `interpreted`. No other thread may use the plan meanwhile. */
sk_status plan_load_breakdown(sk_plan *plan, bool interpreted, sk_error *error);

/* The second kernel, which is planned on first use. */
sk_status plan_breakdown(sk_plan *plan, BreakdownKernel **breakdown, sk_error *error);

/* In GeV. */
double plan_mass(const sk_plan *plan, int leg);

#endif
