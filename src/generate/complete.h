/* Completes the trials that unweighting has kept into events. It chooses their flavours, helicities
 * and colour flows, and boosts them to the laboratory frame. */
#ifndef SIGMAKIN_GENERATE_COMPLETE_H
#define SIGMAKIN_GENERATE_COMPLETE_H

#include "integrate/exact_weight.h"

typedef struct {
  u32 trial;
  double weight; /* as in an Event */
  Event *event;
  const ClusteredTrial *clustered; /* NULL unless the second stage has weighed it */
} KeptTrial;

/* The trials are those of the series' integrand. */
sk_status events_complete(const Integrator *integrator, int thread, Series series,
                          const KeptTrial *kept, size_t count, sk_error *error);

#endif
