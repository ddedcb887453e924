/* Flat phase space for a plan's process, written into the caller's arrays. */
#ifndef SIGMAKIN_PLAN_RAMBO_H
#define SIGMAKIN_PLAN_RAMBO_H

#include "plan/plan.h"

/* As sk_rambo. */
sk_status plan_rambo(const sk_plan *plan, double sqrts, uint64_t seed, uint64_t first_event,
                     size_t events, double *momenta, double *weights, sk_error *error);

#endif
