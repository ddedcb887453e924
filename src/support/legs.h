/* The one limit on the legs of a process, which the planner, phase space and event files share.
 * GPUs compile this text too. */
#ifndef SIGMAKIN_SUPPORT_LEGS_H
#define SIGMAKIN_SUPPORT_LEGS_H

/* Decay products count in place of their parents. process/process.c has the limits on the size of a
 * process with so many. */
enum { MAX_LEGS = 12 };

#endif
