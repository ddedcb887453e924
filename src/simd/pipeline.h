/* A model of an out-of-order core, to rank the listings of one codelet. */
#ifndef SIGMAKIN_SIMD_PIPELINE_H
#define SIGMAKIN_SIMD_PIPELINE_H

#include "simd/simd.h"

/* Estimates the cycles of one pass when the listing runs in a loop, with all data in the L1
 * cache. */
double pipeline_cycles(Arena *arena, const Listing *listing, VectorUnit unit);

#endif
