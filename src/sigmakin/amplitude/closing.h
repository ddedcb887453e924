/* Turns the closing vertices of one colour structure into a partial amplitude.
 *
 * One branch of each vertex stays apart, and the others are combined into an amputated current.
 * That current lacks the first branch's legs, so it serves all their states, and the amplitude
 * itself is a short sum of dot products. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_CLOSING_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_CLOSING_H

#include "sigmakin/amplitude/recursion.h"

/* Adds the amplitude's terms, for junctions of one channel whose legs stand in `order`. */
void closing_add_terms(Dag *dag, const Junction *junctions, int count,
                       const signed char order[MAX_LEGS], Terms *terms);

#endif
