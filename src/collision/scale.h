/* A collision's scales and its alpha_s. */
#ifndef SIGMAKIN_COLLISION_SCALE_H
#define SIGMAKIN_COLLISION_SCALE_H

#include "collision/collision.h"
#include "collision/options.h"

/* For a collision that has its groups. Also puts alpha_s into the plans' parameters. */
sk_status scale_choose(sk_collision *collision, CollisionOptions *options, sk_error *error);

#endif
