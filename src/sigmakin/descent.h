/* Chooses the staged schedule's settings, by descent on the cost model. */
#ifndef SIGMAKIN_SIGMAKIN_DESCENT_H
#define SIGMAKIN_SIGMAKIN_DESCENT_H

#include "sigmakin/amplitude/instances.h"
#include "sigmakin/schedule/strategy.h"

/* A staged strategy that keeps every current and has one chunk. */
Strategy descent_start(int root);

/* Always fits, if need be with its workspace in global memory. `instances` are without uniform
 * states. `builds` and `scratch` are cleared; the DAG's arena grows. */
Strategy descent_run(Arena *builds, Arena *scratch, const Instances *instances, int root);

#endif
