/* Plans a run without its parton densities. A collision asks a set only which partons it has, so a
 * small grid with every parton stands in for a set that is not installed. */
#ifndef SIGMAKIN_JOB_CHECK_H
#define SIGMAKIN_JOB_CHECK_H

#include "job/job.h"

/* The collision is only for its warnings, since its densities may be the stand-in. */
sk_status job_plan(const JobRun *run, sk_collision **collision, sk_error *error);

#endif
