/* Adapts each integrand's channels, for as long as the goal repays it. */
#ifndef SIGMAKIN_EVENTS_ADAPT_H
#define SIGMAKIN_EVENTS_ADAPT_H

#include "events/integrator.h"

/* Leaves the sums of each integrand's last iteration. Fails if all integrands vanish. */
sk_status adapt_channels(Integrator *integrator, Goal goal, sk_error *error);

#endif
