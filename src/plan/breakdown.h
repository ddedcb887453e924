/* A plan's second kernel, which gives each helicity combination and colour flow beside |M|^2. It
 * is slower than the first, and so runs only where those are asked for. */
#ifndef SIGMAKIN_PLAN_BREAKDOWN_H
#define SIGMAKIN_PLAN_BREAKDOWN_H

#include "backend/backend.h"

typedef struct {
  Kernel kernel;
  int *helicities; /* [combination][leg] */
  int (*tags)[2];  /* [flow][leg] */
} BreakdownKernel;

/* Plans it for the process of the `first` kernel. `backend` is that kernel's, or else an
 * interpreter. It has no arguments yet. One that only completes a job's events runs seldom, and so
 * is planned and compiled in haste. */
sk_status breakdown_create(const Kernel *first, const Backend *backend, bool arch_is_named,
                           bool is_in_job, BreakdownKernel **breakdown, sk_error *error);
void breakdown_destroy(BreakdownKernel *breakdown);

#endif
