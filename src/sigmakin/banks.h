/* Orders the records of each region so that threads that read together hit different banks of a
 * GPU's shared memory. */
#ifndef SIGMAKIN_SIGMAKIN_BANKS_H
#define SIGMAKIN_SIGMAKIN_BANKS_H

#include "sigmakin/workspace.h"

/* How many tasks' pairs of reals the banks serve at once; 1 if there can be no conflict. */
int banks_tasks_at_once(const Request *request, int block_events);

/* Permutes the `position` of packed regions. Place columns must still name slots. */
void banks_spread(Arena *scratch, Workspace *workspace, const Schedule *schedule);

#endif
