/* What a program with details writes for each event: a number for each helicity combination, the
 * last leg's fastest, and then one for each colour flow. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_OUTPUTS_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_OUTPUTS_H

#include "sigmakin/amplitude/instances.h"

int detail_of_states(const Dag *dag, States states);
int detail_of_flow(const Dag *dag, int flow);

/* 0 if the request has no details. */
int detail_count(const Dag *dag);

#endif
