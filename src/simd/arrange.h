/* Searches for the order of a codelet's nodes whose listing the pipeline model ranks first. */
#ifndef SIGMAKIN_SIMD_ARRANGE_H
#define SIGMAKIN_SIMD_ARRANGE_H

#include "simd/simd.h"

/* Tries about `tries` orders, the same in every call. `scratch` is cleared. */
Listing arrange(Arena *arena, Arena *scratch, const SimdNodes *nodes, VectorUnit unit, int tries);

#endif
