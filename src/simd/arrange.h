/* Searches for the order of a codelet's nodes that the pipeline model finds fastest. */
#ifndef SIGMAKIN_SIMD_ARRANGE_H
#define SIGMAKIN_SIMD_ARRANGE_H

#include "simd/simd.h"

/* Tries about `tries` orders, and returns the best one's listing. The search is deterministic.
 * `scratch` is cleared. */
Listing arrange(Arena *arena, Arena *scratch, const SimdNodes *nodes, VectorUnit unit, int tries);

#endif
