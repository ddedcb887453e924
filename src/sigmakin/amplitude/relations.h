/* Finds currents that are linear combinations of others, and computes them as such.
 *
 * The Kleiss-Kuijf relations are a case: only (k - 1)! of the k! orders of k gluons need vertices.
 * Relations are found among the terms, so they hold whatever diagrams a process leaves out. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_RELATIONS_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_RELATIONS_H

#include "sigmakin/amplitude/dag.h"

/* Drops the currents that no amplitude uses and renumbers the rest, so none can be added later.
 * Unless the flows are an output, dependent partial amplitudes may go too, and their flows name
 * NO_CURRENT. */
void relations_apply(Dag *dag);

#endif
