/* Chooses the staged schedule's settings, by descent on the cost model. */
#ifndef SIGMAKIN_SIGMAKIN_DESCENT_H
#define SIGMAKIN_SIGMAKIN_DESCENT_H

#include "sigmakin/plan.h"

typedef struct {
  Strategy strategy;
  double cost;
  int bytes; /* of an event's workspace */
  bool fits;
  bool bulky; /* slow to compile */
} Candidate;

/* A staged strategy that keeps every current and has one chunk. */
Strategy descent_start(int cut);

/* The best candidate that fits, or if none does, one that comes close. `builds` and `scratch` are
 * cleared; the plan's arena grows. */
Candidate descent_run(Arena *builds, Arena *scratch, const Plan *plan, int cut);

#endif
