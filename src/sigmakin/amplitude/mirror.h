/* The mirror symmetry, which halves the sum over states.
 *
 * State 1 of a fermion leg is the mirror image of its state 0 (spinor_mirror), and the states of
 * bosons are real. So if there is no width, no chiral vertex and no propagator of the model's own,
 * flipping the states of all fermions conjugates every amplitude, up to a sign, and leaves its
 * square as it is. One fermion, the mirror leg, can then stay in state 0, and the result is
 * doubled.
 *
 * A width spoils this, since it makes a denominator complex. The remedy is called late widths.
 * Currents leave out their complex denominators, and so keep the symmetry, and each term a of an
 * amplitude is multiplied by the product w of its denominators at the very end. With X = sum(Re w
 * a) and Y = sum(Im w a), an amplitude and its mirror partner are X + i Y and X* + i Y*, and their
 * squares add up to 2 (|X|^2 + |Y|^2). So X and Y are treated as the amplitudes of the mirror leg's
 * states 0 and 1, although both are computed from currents with that leg in state 0. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_MIRROR_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_MIRROR_H

#include "sigmakin/amplitude/dag.h"

/* Whether only widths could spoil the symmetry. */
bool mirror_has_vertices(const Dag *dag);

/* Returns the mirror leg, or NO_LEG if the DAG's currents lack the symmetry. */
int mirror_find_leg(const Dag *dag);

/* If a current has just one fermion, its instances with that leg in state 1 are mirror images of
 * those in state 0, and cost nothing. Returns that leg if the current is read so, and otherwise
 * NO_LEG. */
int mirror_image_leg(const Dag *dag, const Current *current);

void late_lines_add(LateLines *late, int line);

#endif
