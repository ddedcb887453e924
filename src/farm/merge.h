/* Joins event files that were made with the same settings and different seeds. It reads each file
 * twice, a block at a time: first to check it and to sum its weights, and then to copy it. */
#ifndef SIGMAKIN_FARM_MERGE_H
#define SIGMAKIN_FARM_MERGE_H

#include "sigmakin.h"

sk_status merge_run(const char *const *inputs, const char *output, sk_merge_job *job,
                    sk_error *error);

#endif
