/* The order in which the staged schedule lists its currents' tasks. */
#ifndef SIGMAKIN_SIGMAKIN_SEQUENCE_H
#define SIGMAKIN_SIGMAKIN_SEQUENCE_H

#include "sigmakin/plan.h"

/* On a GPU, currents that differ by swaps within fixed pairs of equal legs stand together. Their
 * operands then differ by those swaps too, so the same few objects are always read together, and
 * can be given different banks. */
int *sequence_of_currents(Arena *arena, const Plan *plan);

#endif
