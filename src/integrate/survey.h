/* The survey: the integration proper, with channels that no longer change. No trial of the
 * adaptation enters the result, so the result is a plain mean with a plain standard error, free of
 * the bias of combining adaptive iterations. */
#ifndef SIGMAKIN_INTEGRATE_SURVEY_H
#define SIGMAKIN_INTEGRATE_SURVEY_H

#include "integrate/integrator.h"

/* Samples until the integrator's sums reach the goal's accuracy. Unless `ceilings` is NULL, it gets
 * each integrand's maximum weight for unweighting (see spectrum.h). */
sk_status survey_weights(Integrator *integrator, Goal goal, double *ceilings, sk_error *error);

#endif
