/* The ways to choose where trees are closed, and whether widths come late (see mirror.h). */
#ifndef SIGMAKIN_SIGMAKIN_CUTS_H
#define SIGMAKIN_SIGMAKIN_CUTS_H

#include "model/process.h"

#include <stdbool.h>

int cut_count(const Process *process);
bool cut_has_late_widths(const Process *process, int cut);

/* Weights with an odd total. A particle of the core that decays has its weight on its first leg. */
void cut_weights(const Process *process, int cut, int weight[MAX_LEGS]);

#endif
