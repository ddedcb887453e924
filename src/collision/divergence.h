/* Whether the cuts keep a collision away from the singularities of its matrix elements. */
#ifndef SIGMAKIN_COLLISION_DIVERGENCE_H
#define SIGMAKIN_COLLISION_DIVERGENCE_H

#include "collision/collision.h"
#include "collision/options.h"

/* Refuses a collision whose cross section is infinite, and names the cuts or the width that it
 * needs. Warns of one that is doubtful. Also gives the groups their damping. */
sk_status divergence_check(sk_collision *collision, const CollisionOptions *options,
                           sk_error *error);

#endif
