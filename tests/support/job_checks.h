/* What must hold for jobs on every back end, wherever their arrays are. */
#ifndef SIGMAKIN_TESTS_JOB_CHECKS_H
#define SIGMAKIN_TESTS_JOB_CHECKS_H

#include "backend/job.h"

/* Evaluates a job that is in host memory, there or elsewhere. Its arrays, in JOB_MOMENTA's order,
 * have `bytes` each, which include a guard after each output. */
typedef void JobRunner(sk_plan *plan, const sk_job *job, const size_t *bytes);

JobRunner run_in_host_memory;

/* Both layouts, tails, alpha_s, helicities and colour flows, against ref. */
void check_jobs(sk_plan *plan, JobRunner *runner);

/* The powers of alpha_s, in double, for an option such as "backend=cpu". */
void check_alpha_s(const char *backend, JobRunner *runner);

/* Threads that share a new plan, each with its own events, get what one thread gets. */
void check_threads(const char *process, const char *const *options);

#endif
