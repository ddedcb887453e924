/* The one limit on the legs of a process, which the planner, phase space and event files share.
 * GPUs compile this text too. */
#ifndef SIGMAKIN_SUPPORT_LEGS_H
#define SIGMAKIN_SUPPORT_LEGS_H

/* Decay products count in place of their parents. */
enum { MAX_LEGS = 8 };

#endif
