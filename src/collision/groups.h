/* Sorts a collision's subprocesses into groups. */
#ifndef SIGMAKIN_COLLISION_GROUPS_H
#define SIGMAKIN_COLLISION_GROUPS_H

#include "collision/collision.h"
#include "collision/options.h"
#include "process/subprocesses.h"

enum { MAX_GROUPS = 2000 };

/* Fills in all of the groups but their plans. Leaves out the subprocesses that are below threshold,
 * and fails if all are. `scratch` is cleared. */
sk_status groups_create(sk_collision *collision, Arena *scratch, Processes processes,
                        const CollisionOptions *options, sk_error *error);

#endif
