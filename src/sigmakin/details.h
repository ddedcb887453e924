/* What a program with details writes for each event: a number for each helicity combination, the
 * last leg's fastest, and then one for each colour flow. */
#ifndef SIGMAKIN_SIGMAKIN_DETAILS_H
#define SIGMAKIN_SIGMAKIN_DETAILS_H

#include "sigmakin/instances.h"

int detail_of_states(const Plan *plan, States states);
int detail_of_flow(const Plan *plan, int flow);

/* 0 if the request has no details. */
int detail_count(const Plan *plan);

#endif
