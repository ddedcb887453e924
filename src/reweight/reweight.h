/* Copies an event file and adds a weight for each new card, in one pass and a block of events at
 * a time, so that memory does not grow with the file. */
#ifndef SIGMAKIN_REWEIGHT_REWEIGHT_H
#define SIGMAKIN_REWEIGHT_REWEIGHT_H

#include "model/model.h"

sk_status reweight_run(const Model *model, const char *input, const char *output,
                       const char *const *options, sk_reweight_job *job, sk_error *error);

#endif
