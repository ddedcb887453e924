/* Computes |M|^2 for events in the caller's memory. The arrays are checked for their alignment
 * and for overlaps, and then go to the back end. */
#ifndef SIGMAKIN_PLAN_EVALUATE_H
#define SIGMAKIN_PLAN_EVALUATE_H

#include "plan/plan.h"

/* The job has at least one event, with momenta and values. Its size is not looked at. */
sk_status plan_evaluate(sk_plan *plan, const sk_job *job, sk_error *error);

/* The same for one of many threads that share a GPU. `workspace` is as in a Job. */
sk_status plan_evaluate_in_team(sk_plan *plan, const sk_job *job, Bytes workspace, sk_error *error);

#endif
