/* The mirror symmetry. State 1 of a fermion leg is the mirror image of state 0, and the states of
 * bosons are real. So without widths and chiral vertices, flipping all fermions' states conjugates
 * every amplitude, up to a sign, and one fermion, the mirror leg, can stay in state 0.
 *
 * Late widths extend this. Currents leave out their complex denominators, and each term of an
 * amplitude is multiplied by its own at the end. A pair of mirrored amplitudes is then X + i Y and
 * X* + i Y*, with the real parts of those weights in X and the imaginary parts in Y. The pair's
 * colour sum is twice that of X and Y, which take the places of the mirror leg's states 0 and 1. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_MIRROR_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_MIRROR_H

#include "sigmakin/amplitude/dag.h"

/* NO_LEG if the DAG's currents lack the symmetry. */
int mirror_find_leg(const Dag *dag);

/* If state 1 of the current's only fermion is read as the image of state 0, that leg; else NO_LEG.
 */
int mirror_image_leg(const Dag *dag, const Current *current);

void late_lines_add(LateLines *late, int line);

#endif
