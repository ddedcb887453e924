/* The resonances that an event lists with status 2, such as the Z behind two leptons near its
 * mass. A shower keeps the masses of these fixed. */
#ifndef SIGMAKIN_COLLISION_RESONANCES_H
#define SIGMAKIN_COLLISION_RESONANCES_H

#include "collision/collision.h"
#include "lhe/event.h"

/* Lists the lines that a group's events may have: those within `range` widths of their mass. The
 * group must have its trees and masses. */
sk_status resonances_prepare(Arena *arena, const Parameters *parameters, double range, Group *group,
                             sk_error *error);

/* Fills them in for an event whose outgoing legs are complete and in its group's order. `random`,
 * in (0, 1), decides between lines that exclude each other. */
void resonances_choose(const Group *group, double random, Event *event);

#endif
