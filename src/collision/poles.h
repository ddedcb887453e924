/* The propagators of a group's diagrams, for the sampler of phase space. */
#ifndef SIGMAKIN_COLLISION_POLES_H
#define SIGMAKIN_COLLISION_POLES_H

#include "collision/collision.h"

/* Fills in the poles of a group that has its trees. */
void poles_list(Arena *arena, const Parameters *parameters, Group *group);

/* Refuses a group with more peaks than phase space has channels for. */
sk_status poles_check(const Group *group, sk_error *error);

#endif
