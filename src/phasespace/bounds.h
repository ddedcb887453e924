/* Bounds on the invariant mass of each set of outgoing legs, derived from the masses and cuts. The
 * channels draw only within them, so that fewer trials fail the cuts. */
#ifndef SIGMAKIN_PHASESPACE_BOUNDS_H
#define SIGMAKIN_PHASESPACE_BOUNDS_H

#include "phasespace/sampler.h"

#include <stdbool.h>

/* Squared masses, indexed by a set of legs in which bit 0 is the first outgoing leg. Every point
 * that passes the cuts lies within them, though not every point within them passes. */
typedef struct {
  double least[MOST_SETS], most[MOST_SETS];
} MassBounds;

/* Returns false if the masses and cuts leave no phase space. */
bool mass_bounds_find(const Sampler *sampler, MassBounds *bounds);

#endif
