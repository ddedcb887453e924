/* The ways to choose where trees are closed, and whether widths come late (see mirror.h). */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_ROOTS_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_ROOTS_H

#include "process/process.h"

#include <stdbool.h>

int root_count(const Process *process);
bool root_has_late_widths(const Process *process, int root);

/* Weights with an odd total. A particle of the core that decays has its weight on its first leg. */
void root_weights(const Process *process, int root, int weight[MAX_LEGS]);

#endif
