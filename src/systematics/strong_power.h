/* Finds the power of alpha_s in the |M|^2 of events.
 *
 * Where diagrams of several orders add up, |M|^2 is a polynomial in alpha_s, but an event file has
 * room for only one whole power. An event then draws one of the two whole numbers around the slope
 * d log |M|^2 / d log alpha_s, with the slope as their mean. That makes a variation of any
 * distribution exact to first order in the change of log alpha_s. */
#ifndef SIGMAKIN_SYSTEMATICS_STRONG_POWER_H
#define SIGMAKIN_SYSTEMATICS_STRONG_POWER_H

#include "plan/plan.h"

/* Gives the slope at each of the job's momenta and alpha_s, which must be in the host's memory. */
sk_status strong_slopes_find(sk_plan *plan, const sk_job *job, double *slopes, sk_error *error);

/* `uniform` is a random number between 0 and 1. */
int strong_power_draw(double slope, double uniform);

#endif
