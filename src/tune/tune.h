/* The search for the fastest kernel. */
#ifndef SIGMAKIN_TUNE_TUNE_H
#define SIGMAKIN_TUNE_TUNE_H

#include "tune/trial.h"

/* sk_tune, with the options parsed and the job checked. */
sk_status tune_run(const char *process, const Options *options, TrialHooks hooks, sk_tune_job *job,
                   sk_error *error);

#endif
