/* The layout of the breakdown, the array with an event's outputs beyond |M|^2. It has a number for
 * each helicity combination, the last leg's fastest, and then one for each colour flow. An output
 * that is not requested takes no room. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_OUTPUTS_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_OUTPUTS_H

#include "sigmakin/amplitude/instances.h"

int breakdown_of_states(const Dag *dag, States states);
int breakdown_of_flow(const Dag *dag, int flow);
int breakdown_count(const Dag *dag);

#endif
