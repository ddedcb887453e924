/* Weighs an event under each variation. */
#ifndef SIGMAKIN_SYSTEMATICS_WEIGH_H
#define SIGMAKIN_SYSTEMATICS_WEIGH_H

#include "lhe/event.h"
#include "systematics/variations.h"

/* Gives the ratio of each variation's weight to the event's own. `scratch` must have room for the
 * variations' result_count. Returns the product of alpha_s's and densities in the event's own
 * weight; where that is 0, no ratio is finite. */
double variations_weigh(const Variations *variations, const Event *event, double *scratch,
                        double *ratios);

#endif
