/* The squared masses that the cuts leave to each set of outgoing legs. */
#ifndef SIGMAKIN_PHASESPACE_BOUNDS_H
#define SIGMAKIN_PHASESPACE_BOUNDS_H

#include "phasespace/sampler.h"

#include <stdbool.h>

/* By set, the first outgoing leg in the lowest bit. No point that passes lies outside them. */
typedef struct {
  double least[MOST_SETS], most[MOST_SETS];
} MassBounds;

/* False if they leave no phase space. */
bool mass_bounds_find(const Sampler *sampler, MassBounds *bounds);

#endif
