/* Whether the arithmetic can resolve a collision's peaks: those of resonances, and those of almost
 * real or collinear particles that only a small mass keeps finite. */
#ifndef SIGMAKIN_COLLISION_RESOLUTION_H
#define SIGMAKIN_COLLISION_RESOLUTION_H

#include "collision/collision.h"
#include "collision/options.h"

/* The step between the squared masses that a kernel can give a particle of this energy. The area
 * of a peak is out by 0.4% when that reaches mass times width, and by 8% at twice as much. */
double resolution_blur(const Options *options, double energy);

/* Turns the options to double-double arithmetic if double does not suffice, and refuses a peak that
 * is lost in that too. */
sk_status resolution_choose(sk_collision *collision, CollisionOptions *options, sk_error *error);

#endif
