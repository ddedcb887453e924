/* The roots of a process: the ways to choose the vertex at which each tree is closed. A root is a
 * set of weights on the legs (see recursion.h), and says whether widths are applied late (see
 * mirror.h). All roots give the same |M|^2, and the search takes the one with the fewest
 * operations.
 *
 * For example, g g > t t~ has four. Root 0 closes trees at their centre, root 1 on the top quark's
 * line, and roots 2 and 3 are the same with late widths. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_ROOTS_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_ROOTS_H

#include "process/process.h"

#include <stdbool.h>

int root_count(const Process *process);
bool root_has_late_widths(const Process *process, int root);

/* Writes the legs' weights, whose total is odd. A particle of the core process that decays has its
 * whole weight on the first of its legs, and the others have none. */
void root_weights(const Process *process, int root, int weight[MAX_LEGS]);

#endif
