/* A model of an out-of-order core, to rank the listings of one codelet. */
#ifndef SIGMAKIN_SIMD_PIPELINE_H
#define SIGMAKIN_SIMD_PIPELINE_H

#include "simd/simd.h"

/* The cycles of one run among many, with all data in the first cache. */
double pipeline_cycles(Arena *arena, const Listing *listing, VectorUnit unit);

#endif
