/* Whether the cuts keep a collision away from the singularities of its matrix elements. */
#ifndef SIGMAKIN_EVENTS_DIVERGENCE_H
#define SIGMAKIN_EVENTS_DIVERGENCE_H

#include "events/collision.h"
#include "events/collision_options.h"

/* Refuses a collision whose cross section is infinite, and names the cuts or the width that it
 * needs. Warns of one that is doubtful. */
sk_status divergence_check(sk_collision *collision, const CollisionOptions *options,
                           sk_error *error);

#endif
