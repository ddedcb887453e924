/* A plan's second kernel, which also gives each helicity combination and colour flow. */
#ifndef SIGMAKIN_PLAN_DETAILS_H
#define SIGMAKIN_PLAN_DETAILS_H

#include "plan/plan.h"

struct Details {
  Kernel kernel;
  int *helicities; /* [combination][leg] */
  int (*tags)[2];  /* [flow][leg] */
};

/* Plans them on first use. */
sk_status plan_details(sk_plan *plan, Details **details, sk_error *error);
void details_destroy(Details *details);

#endif
