/* The numbers of madgraph4gpu's --common: std::minstd_rand through libstdc++'s
 * uniform_real_distribution<double>, in the order [page][number][8 events]. */
#ifndef SIGMAKIN_RAMBO_COMMON_RANDOM_H
#define SIGMAKIN_RAMBO_COMMON_RANDOM_H

#include "lanes/layout.h"

/* An event's numbers do not depend on `events`, on the array's pages or on `threads`. */
void common_random_fill(Paged random, u64 events, u64 seed, int threads);

#endif
