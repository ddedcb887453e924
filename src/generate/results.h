/* Turns a run's totals into what its caller and its header are told. */
#ifndef SIGMAKIN_GENERATE_RESULTS_H
#define SIGMAKIN_GENERATE_RESULTS_H

#include "generate/totals.h"

/* Fills in the results of the job, and those of the collision's processes. */
sk_status results_give(const Totals *totals, sk_collision *collision, sk_generate_job *job,
                       sk_error *error);

#endif
