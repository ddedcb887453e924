/* Numbered jobs that can fail, shared among the threads. */
#ifndef SIGMAKIN_SUPPORT_SIDE_BY_SIDE_H
#define SIGMAKIN_SUPPORT_SIDE_BY_SIDE_H

#include "sigmakin.h"

typedef sk_status NumberedJob(const void *context, int number, sk_error *error);

/* Of several failures, tells the one with the lowest number. Jobs after it may be left out. */
sk_status side_by_side(int count, NumberedJob *job, const void *context, sk_error *error);

#endif
