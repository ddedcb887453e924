/* A parallel loop over numbered jobs, each of which may fail. */
#ifndef SIGMAKIN_SUPPORT_SIDE_BY_SIDE_H
#define SIGMAKIN_SUPPORT_SIDE_BY_SIDE_H

#include "sigmakin.h"

typedef sk_status NumberedJob(const void *context, int number, sk_error *error);

/* If several jobs fail, this reports the one with the lowest number, whatever the threads' timing.
 * Jobs with higher numbers may then be skipped. */
sk_status side_by_side(int count, NumberedJob *job, const void *context, sk_error *error);

#endif
