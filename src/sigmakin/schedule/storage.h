/* Which currents the staged schedule keeps, and when it computes them. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_STORAGE_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_STORAGE_H

#include "sigmakin/schedule/recipe.h"

enum { NO_FAMILY = -1, MAX_RECOMPUTABLE = 32 };

/* Needed currents that are alike in kind, spin, legs and use make a family, which shares choices.
 */
typedef struct {
  int count;
  int *of; /* each current's; NO_FAMILY if it is not needed */
  /* Only amplitudes use the families below this number, so their tasks may recompute them. */
  int recomputable;
  uint32_t amputated; /* a bit for each of those that has no propagator */
} Families;

Families families_find(Arena *arena, const Instances *instances);

/* Of each current. */
Storage *storage_choose(Arena *arena, const Dag *dag, const Families *families,
                        const Strategy *strategy);

/* Of each current, the first phase in which all that it reads is in the workspace. */
int *storage_depths(Arena *arena, const Dag *dag, const Families *families, const Storage *storage);

#endif
