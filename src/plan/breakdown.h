/* A plan's second kernel, which also gives each helicity combination and colour flow. */
#ifndef SIGMAKIN_PLAN_BREAKDOWN_H
#define SIGMAKIN_PLAN_BREAKDOWN_H

#include "plan/plan.h"

struct BreakdownKernel {
  Kernel kernel;
  int *helicities; /* [combination][leg] */
  int (*tags)[2];  /* [flow][leg] */
};

/* Plans it on first use. */
sk_status plan_breakdown(sk_plan *plan, BreakdownKernel **breakdown, sk_error *error);
void breakdown_destroy(BreakdownKernel *breakdown);

#endif
