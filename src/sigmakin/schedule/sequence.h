/* The order in which the staged schedule takes currents and chunks. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_SEQUENCE_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_SEQUENCE_H

#include "sigmakin/schedule/recipe.h"

/* On a GPU, currents that differ by swaps within fixed pairs of equal legs stand together. Their
 * operands then differ by those swaps too, so the same few objects are always read together, and
 * can be given different banks. */
int *sequence_of_currents(Arena *arena, const Dag *dag);

/* The states of the chunks that contribute. From one to the next few legs change, and seldom those
 * on which the most chunked currents depend. */
Integers sequence_of_chunks(Arena *arena, const Instances *instances, const Storage *storage,
                            unsigned chunk_legs);

#endif
