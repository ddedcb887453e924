/* Chooses the settings of the staged schedule by coordinate descent on the cost model. */
#ifndef SIGMAKIN_SIGMAKIN_DESCENT_H
#define SIGMAKIN_SIGMAKIN_DESCENT_H

#include "sigmakin/instances/instances.h"
#include "sigmakin/schedule/strategy.h"

typedef struct {
  Strategy strategy;
  double cost; /* as cost_of_schedule gives it */
} CostedStrategy;

/* Returns the staged strategy that stores every current and has a single chunk. */
Strategy descent_start(int root);

/* Returns the best strategy found. It always fits the machine, if need be with its workspace in
 * global memory. `instances` must have been made without uniform_states, and have the outer legs to
 * start from. `builds` and `scratch` are cleared, and the search's own records are left in the
 * DAG's arena. */
CostedStrategy descent_run(Arena *builds, Arena *scratch, const Instances *instances, int root);

/* Whether so many quark lines make a kernel without merged shapes far too long. */
bool descent_needs_merged_shapes(const Dag *dag);

#endif
