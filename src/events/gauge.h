/* Widths that break the gauge cancellation of an almost real photon from a beam. */
#ifndef SIGMAKIN_EVENTS_GAUGE_H
#define SIGMAKIN_EVENTS_GAUGE_H

#include "events/collision.h"

/* Warns where the choice of spacelike widths does so, and the cuts let events get there. */
void gauge_check(sk_collision *collision, const Options *options);

#endif
