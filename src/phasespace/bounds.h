/* Bounds on the invariant mass of each set of outgoing legs, derived from the masses and cuts. The
 * channels draw only within them, so that fewer trials fail the cuts. */
#ifndef SIGMAKIN_PHASESPACE_BOUNDS_H
#define SIGMAKIN_PHASESPACE_BOUNDS_H

#include "phasespace/sampler.h"

#include <stdbool.h>

enum { MOST_SETS = 1 << MOST_OUTGOING };

/* Squared masses, indexed by a set of legs in which bit 0 is the first outgoing leg. Every point
 * that passes the cuts lies within them, though not every point within them passes. */
typedef struct {
  double least[MOST_SETS], most[MOST_SETS];
  double least_pt[MOST_SETS]; /* of a set's summed momentum, where the further cuts give one */
} MassBounds;

/* Returns false if the masses and cuts leave no phase space. */
bool mass_bounds_find(const Sampler *sampler, MassBounds *bounds);

/* The next two give lower bounds on the invariant mass of the outgoing `legs`. Their sets have bit
 * i for leg i, and `least_mass` has a bound for each smaller set, in GeV. */

/* From the ranges of pT and HT, if no other leg has any pT. INFINITY if they cannot be met then. */
double energy_for_pt_ranges(const Cuts *cuts, const double *least_mass, unsigned legs);

/* From the ranges of energy, if there is no other leg. */
double energy_for_energy_ranges(const Cuts *cuts, const double *least_mass, unsigned legs);

#endif
