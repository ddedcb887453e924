/* Takes constant factors out of instances.
 *
 * A current is normalised as a whole, but an instance often has only some of its terms. For
 * example, a right-handed electron emits a Z with another coupling than a left-handed one. So each
 * instance is computed without the coefficient that most of its terms have, which is its scale, and
 * the terms that read it make up for that. Couplings then gather in the amplitudes, where they cost
 * least, and the two chiralities take the same arithmetic. */
#ifndef SIGMAKIN_SIGMAKIN_INSTANCES_SCALES_H
#define SIGMAKIN_SIGMAKIN_INSTANCES_SCALES_H

#include "sigmakin/instances/instances.h"

/* Fills instances->scale_of. */
void scales_find(Arena *arena, Instances *instances);

/* Returns the size of a term's coefficient in one instance of a current, with the scales. */
Factor scales_coefficient(const Instances *instances, int current, const Term *term, States states);

#endif
