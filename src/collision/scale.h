/* Chooses the scale of a collision's parton densities and of its shower, and where its alpha_s
 * comes from. phasespace/scale.h computes the scale of each event. */
#ifndef SIGMAKIN_COLLISION_SCALE_H
#define SIGMAKIN_COLLISION_SCALE_H

#include "collision/collision.h"
#include "collision/options.h"

/* For a collision that has its groups. Also puts alpha_s into the plans' parameters. */
sk_status scale_choose(sk_collision *collision, CollisionOptions *options, sk_error *error);

/* Returns alpha_s at a scale in GeV. If the collision's does not run, it is the same at any. */
double collision_alpha_s(const sk_collision *collision, double scale);

#endif
