/* The search for the fastest kernel. */
#ifndef SIGMAKIN_API_TUNE_H
#define SIGMAKIN_API_TUNE_H

#include "api/trial.h"

/* sk_tune, with the options parsed and the job checked. */
sk_status tune_run(const char *process, const Options *options, TrialHooks hooks, sk_tune_job *job,
                   sk_error *error);

#endif
