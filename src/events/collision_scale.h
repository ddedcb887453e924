/* A collision's scales and its alpha_s. */
#ifndef SIGMAKIN_EVENTS_COLLISION_SCALE_H
#define SIGMAKIN_EVENTS_COLLISION_SCALE_H

#include "events/collision.h"
#include "events/collision_options.h"

/* For a collision that has its groups. Also puts alpha_s into the plans' parameters. */
sk_status scale_choose(sk_collision *collision, CollisionOptions *options, sk_error *error);

#endif
