/* Completes the trials that unweighting has kept into events. It chooses their flavours, helicities
 * and colour flows, and boosts them to the laboratory frame. */
#ifndef SIGMAKIN_GENERATE_COMPLETE_H
#define SIGMAKIN_GENERATE_COMPLETE_H

#include "integrate/integrand.h"
#include "lhe/event.h"

/* Separate sets of random numbers decide whether a trial is kept, which flavours, helicities and
 * colours its event gets, and how a round's events are shuffled. */
enum { USE_KEEPING = USE_EVENT, USE_CHOICES, USE_ORDER, USE_STRONG_POWER };

typedef struct {
  u32 trial;
  double weight; /* as in an Event */
  Event *event;
} KeptTrial;

sk_status events_complete(const Integrand *integrand, sk_plan *plan, Series series,
                          const KeptTrial *kept, size_t count, sk_error *error);

#endif
