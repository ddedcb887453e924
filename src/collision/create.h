/* Sets a collision up, step by step: the processes and their subprocesses, the beams, the groups
 * that share a kernel, the check for divergences, the precision, the widths, the scales, and last a
 * plan for each group.
 */
#ifndef SIGMAKIN_COLLISION_CREATE_H
#define SIGMAKIN_COLLISION_CREATE_H

#include "collision/collision.h"

/* With `former_defaults`, it has the defaults of the runs that wrote checkpoints of version 1. */
sk_status collision_create(const Model *model, const char *process, const char *const *options,
                           bool former_defaults, sk_collision **collision, sk_error *error);

/* Takes the same steps, but plans only one group. The collision serves only for its warnings. */
sk_status collision_check(const Model *model, const char *process, const char *const *options,
                          sk_collision **collision, sk_error *error);

#endif
