/* The adaptation stage: fits each integrand's channels to it, in iterations, for as long as the
 * trials that this saves later are worth those that it costs. */
#ifndef SIGMAKIN_INTEGRATE_ADAPT_H
#define SIGMAKIN_INTEGRATE_ADAPT_H

#include "integrate/integrator.h"

/* Leaves in the integrator the sums of each integrand's last iteration. An integrand with no
 * non-zero weight is dropped with a warning, and the call fails if all are. */
sk_status adapt_channels(Integrator *integrator, Goal goal, sk_error *error);

#endif
