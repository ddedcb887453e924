/* Gets the kernels ready that give an event its helicities and its colour flow. */
#ifndef SIGMAKIN_GENERATE_BREAKDOWNS_H
#define SIGMAKIN_GENERATE_BREAKDOWNS_H

#include "integrate/integrator.h"

/* The integrator's sums must tell how the run's `events` will be divided among the groups. */
sk_status breakdowns_load(const Integrator *integrator, double events, sk_error *error);

#endif
