/* Quick estimates, so that a process that is too large is refused before a strategy is sought. */
#ifndef SIGMAKIN_SIGMAKIN_LIMITS_H
#define SIGMAKIN_SIGMAKIN_LIMITS_H

#include "sigmakin/schedule.h"

/* From the legs alone: all partial amplitudes must fit in a few chunks. */
sk_status limits_check_amplitudes(const Plan *legs, sk_error *error);

/* The currents that no strategy can recompute must fit beside the smallest chunk. The estimate
 * allows each the most padding, so that the search that follows does not fail. */
sk_status limits_check_currents(Arena *arena, const Instances *instances, sk_error *error);

/* The plainest schedule of a process with the most legs must be short enough to compile. */
sk_status limits_check_statements(const Schedule *plain, sk_error *error);

/* Fails, giving the estimate, if a GPU's block cannot have this much. */
sk_status limits_check_bytes(const Request *request, long long bytes, sk_error *error);

#endif
