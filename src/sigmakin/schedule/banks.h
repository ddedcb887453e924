/* Reduces bank conflicts in a GPU's shared memory. It permutes the places of workspace objects, so
 * that threads that load at the same time hit different banks. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_BANKS_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_BANKS_H

#include "sigmakin/schedule/workspace.h"

/* Call it after packing has put each object wholly within one bank, and before the codelets' place
 * columns are turned from slot numbers into places. */
void banks_spread(Arena *scratch, Workspace *workspace, const Schedule *schedule);

#endif
