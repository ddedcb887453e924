/* Decides which currents the staged schedule stores and which it recomputes, and in which phase
 * each can be computed. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_STORAGE_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_STORAGE_H

#include "sigmakin/recipe/recipe.h"
#include "sigmakin/schedule/strategy.h"

enum { NO_FAMILY = -1, MAX_RECOMPUTABLE = 32 };

/* A family is a set of currents with the same kind, spin, number of legs and use, such as all
 * currents of three gluons. The planner chooses storage and tiles for a family at a time, which
 * keeps its search small. */
typedef struct {
  int count;
  int *of; /* each current's family; NO_FAMILY if the result does not need the current */
  /* The families with numbers below this one are read only by amplitudes, so an amplitude's task
   * may recompute them instead of loading them. */
  int recomputable;
  uint32_t amputated; /* a bit for each recomputable family whose currents have no propagator */
} Families;

Families families_find(Arena *arena, const Instances *instances);

/* Returns an array with the storage of each current. */
Storage *storage_choose(Arena *arena, const Dag *dag, const Families *families,
                        const Strategy *strategy);

/* Returns an array with the depth of each current: the first phase in which everything that it
 * reads is in the workspace. */
int *storage_depths(Arena *arena, const Dag *dag, const Families *families, const Storage *storage);

#endif
