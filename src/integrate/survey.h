/* Integrates with channels that no longer change. No trial of the adaptation enters the result, so
 * it has no bias, and its error is that of a plain mean. */
#ifndef SIGMAKIN_INTEGRATE_SURVEY_H
#define SIGMAKIN_INTEGRATE_SURVEY_H

#include "integrate/integrator.h"

/* Fills the integrator's sums until they reach the goal's accuracy. For a goal with events,
 * `ceilings` gets the weight at which each integrand's trials are always kept. */
sk_status survey_weights(Integrator *integrator, Goal goal, double *ceilings, sk_error *error);

#endif
