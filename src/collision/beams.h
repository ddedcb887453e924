/* Decides which particle and which density each beam has, and finds their energies. */
#ifndef SIGMAKIN_COLLISION_BEAMS_H
#define SIGMAKIN_COLLISION_BEAMS_H

#include "collision/collision.h"
#include "collision/options.h"

/* Opens the parton densities, and fills in the beams and sqrts. All the processes must have the
 * same beams. */
sk_status beams_choose(sk_collision *collision, const ProcessList *list,
                       const CollisionOptions *options, sk_error *error);

/* Refuses a subprocess that the beams cannot make at any energy. */
sk_status beams_check(const sk_collision *collision, const Process *process, sk_error *error);

#endif
