/* Adapts each integrand's channels, for as long as the goal repays it. */
#ifndef SIGMAKIN_INTEGRATE_ADAPT_H
#define SIGMAKIN_INTEGRATE_ADAPT_H

#include "integrate/integrator.h"

/* Leaves the sums of each integrand's last iteration. Fails if all integrands vanish. */
sk_status adapt_channels(Integrator *integrator, Goal goal, sk_error *error);

#endif
