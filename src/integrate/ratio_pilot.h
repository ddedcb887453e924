/* A short pass before the survey, which measures each integrand's ratio of exact to provisional
 * weights (survivors.h). From that follows how many of the survey's trials should survive. */
#ifndef SIGMAKIN_INTEGRATE_RATIO_PILOT_H
#define SIGMAKIN_INTEGRATE_RATIO_PILOT_H

#include "integrate/integrator.h"

/* Needs the adaptation's sums. For each integrand whose second stage reweighs, sets the stage's
 * mean ratio, and gives the survey's threshold. `for_ceilings` says that the survey must also see
 * the largest exact weights. */
sk_status ratio_pilot_run(Integrator *integrator, bool for_ceilings, double *thresholds,
                          sk_error *error);

#endif
