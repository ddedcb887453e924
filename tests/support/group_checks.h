/* Checks of groups and poles, for the quick test and the long one. */
#ifndef SIGMAKIN_TESTS_GROUP_CHECKS_H
#define SIGMAKIN_TESTS_GROUP_CHECKS_H

#include "collision/collision.h"

/* Enough to make the tests' processes finite. */
#define GROUP_CUTS "cut=ptj=20 cut=drjj=0.4 cut=mmll=20 cut=ptl=5 cut=pta=5 cut=draj=0.4"

/* Each subprocess must be in one group, and have that group's values, helicities and colour flows.
 * `pattern` is the process with a '*' for each leg. `groups` is their number, or 0 for any. */
void group_checks_members(const char *process, const char *pattern, int groups);

/* The same check of values for one group. `option` is NULL or one that the collision has too. */
void group_checks_values(const Group *group, const char *pattern, const char *option);

/* The poles must be those of the planner's currents. Returns whether there is a diagram. */
bool group_checks_poles(const char *process);

#endif
