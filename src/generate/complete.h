/* Makes events of the trials that were kept: flavours, helicities, colours and the laboratory
 * frame.
 */
#ifndef SIGMAKIN_GENERATE_COMPLETE_H
#define SIGMAKIN_GENERATE_COMPLETE_H

#include "integrate/integrand.h"
#include "lhe/event.h"

/* Of a trial's numbers: whether it is kept, and what its event becomes. A round's order has the
 * last. */
enum { USE_KEEPING = USE_EVENT, USE_CHOICES, USE_ORDER };

typedef struct {
  u32 trial;
  double weight; /* as in an Event */
  Event *event;
} KeptTrial;

sk_status events_complete(const Integrand *integrand, sk_plan *plan, Series series,
                          const KeptTrial *kept, size_t count, sk_error *error);

#endif
