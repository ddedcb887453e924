/* Reproduces the random numbers of madgraph4gpu's option --common, so that both programs can
 * evaluate the same events. They are std::minstd_rand passed through libstdc++'s
 * uniform_real_distribution<double>, in the order [page][number][8 events]. */
#ifndef SIGMAKIN_RAMBO_COMMON_RANDOM_H
#define SIGMAKIN_RAMBO_COMMON_RANDOM_H

#include "lanes/layout.h"

/* Fills the array for `events` events. An event's numbers do not depend on `events`, on the array's
 * page size or on `threads`. */
void common_random_fill(Paged random, u64 events, u64 seed, int threads);

#endif
