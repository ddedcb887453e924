/* Lets objects trade places, so that threads that read together hit different banks of a GPU's
 * shared memory. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_BANKS_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_BANKS_H

#include "sigmakin/schedule/workspace.h"

/* Each object must lie within one bank, and place columns must still name slots. */
void banks_spread(Arena *scratch, Workspace *workspace, const Schedule *schedule);

#endif
