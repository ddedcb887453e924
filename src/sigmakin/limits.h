/* Quick estimates of the workspace, so that a process that a GPU cannot hold is refused at once. */
#ifndef SIGMAKIN_SIGMAKIN_LIMITS_H
#define SIGMAKIN_SIGMAKIN_LIMITS_H

#include "sigmakin/instances.h"

/* From the legs alone: all partial amplitudes must fit in a few chunks. */
sk_status limits_check_amplitudes(const Plan *legs, sk_error *error);

/* The currents that no strategy can recompute must fit beside the smallest chunk. */
sk_status limits_check_currents(Arena *arena, const Instances *instances, sk_error *error);

/* Fails, giving the estimate, if a GPU's block cannot have this much. */
sk_status limits_check_bytes(const Request *request, long long bytes, sk_error *error);

#endif
