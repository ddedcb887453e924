/* How a collision treats each unstable particle's width. */
#ifndef SIGMAKIN_COLLISION_WIDTHS_H
#define SIGMAKIN_COLLISION_WIDTHS_H

#include "collision/collision.h"

/* Gives each group its pole scheme, and describes the treatment in the collision's info. */
void widths_settle(sk_collision *collision, const Options *options);

#endif
