/* Checks one event of a plan's process, and removes the rounding of printed numbers from it. */
#ifndef SIGMAKIN_PLAN_MOMENTA_H
#define SIGMAKIN_PLAN_MOMENTA_H

#include "backend/physical.inc"
#include "plan/plan.h"

/* As sk_check_momenta and sk_put_on_shell. */
sk_status momenta_check(const sk_plan *plan, const double *momenta, sk_error *error);
sk_status momenta_put_on_shell(const sk_plan *plan, double *momenta, sk_error *error);

/* Checks a job's momenta and alpha_s, where they are. */
sk_status momenta_check_job(sk_plan *plan, const Job *job, BeamRule beams, sk_error *error);

#endif
