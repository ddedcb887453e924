/* Register allocation for straight-line code, by Belady's rule. */
#ifndef SIGMAKIN_SIMD_ALLOCATE_H
#define SIGMAKIN_SIMD_ALLOCATE_H

#include "simd/simd.h"

/* `order` has every node but the loads, which are made where needed, and again rather than spilled.
 */
Listing allocate_registers(Arena *arena, const SimdNodes *nodes, Integers order, VectorUnit unit);

#endif
