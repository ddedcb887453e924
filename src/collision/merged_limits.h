/* The singular limits of a subprocess that xqcut removes: those in which QCD radiates a jet. */
#ifndef SIGMAKIN_COLLISION_MERGED_LIMITS_H
#define SIGMAKIN_COLLISION_MERGED_LIMITS_H

#include "collision/divergence_limits.h"
#include "collision/options.h"

/* Returns all zeros without xqcut, and where that also sets ptj and mmjj. */
Damping damping_find(const Group *group, Limits limits, const CollisionOptions *options);

/* The group must have its damping. */
bool limit_is_merged_away(const Group *group, const Limit *limit, const CollisionOptions *options);

#endif
