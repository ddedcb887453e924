/* Halton's quasi-random points, with Owen's nested scrambling of their digits.
 *
 * They cover the unit cube more evenly than random points do, so an integral converges faster. Yet
 * each point is uniform, and each seed gives an independent estimate, from which an error follows.
 */
#ifndef SIGMAKIN_WIDTH_HALTON_H
#define SIGMAKIN_WIDTH_HALTON_H

#include <stdint.h>

enum { HALTON_DIMENSIONS = 24, HALTON_POINTS = 1 << 24 };

/* Writes the first `count` numbers of a point, each in (0, 1). */
void halton_point(uint64_t seed, uint32_t point, int count, double *numbers);

#endif
