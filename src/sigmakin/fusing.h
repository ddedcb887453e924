/* Chooses the settings of the fused schedule: the order of its work and, on a GPU, its passes and
 * how many values go to shared memory. */
#ifndef SIGMAKIN_SIGMAKIN_FUSING_H
#define SIGMAKIN_SIGMAKIN_FUSING_H

#include "sigmakin/descent.h"

/* Returns the best fused strategy for the instances of a root, which has about so many operations.
 * Its cost is 0 if it is surely better than any staged one, and infinite if it is surely worse. The
 * arenas are used as by descent_run. */
CostedStrategy fusing_run(Arena *builds, Arena *scratch, const Instances *instances, int root,
                          uint64_t operations);

#endif
