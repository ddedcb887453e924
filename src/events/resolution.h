/* Whether the arithmetic can resolve the peaks of resonances. */
#ifndef SIGMAKIN_EVENTS_RESOLUTION_H
#define SIGMAKIN_EVENTS_RESOLUTION_H

#include "events/collision.h"

/* The step between the squared masses that a kernel can give a particle of this energy. The area
 * of a peak is out by 0.4% when that reaches mass times width, and by 8% at twice as much. */
double resolution_blur(const Options *options, double energy);

/* Refuses a peak that is lost even at rest, and warns of one that is at the collision's energy. */
sk_status resolution_check(sk_collision *collision, const Options *options, sk_error *error);

#endif
