/* The names of a job's event files. */
#ifndef SIGMAKIN_JOB_FILE_NAMES_H
#define SIGMAKIN_JOB_FILE_NAMES_H

#include "job/job.h"

/* Gives each of the job's runs its output. `given` is the user's name for them, or NULL. */
void file_names_choose(sk_script *job, const char *given);

#endif
