/* Register allocation for straight-line code, by Belady's rule: evict the value that is needed
 * last. */
#ifndef SIGMAKIN_SIMD_ALLOCATE_H
#define SIGMAKIN_SIMD_ALLOCATE_H

#include "simd/simd.h"

/* `order` has every node except the loads. A load is placed where its value is needed, and is
 * repeated later instead of being spilled. */
Listing allocate_registers(Arena *arena, const SimdNodes *nodes, Integers order, VectorUnit unit);

#endif
