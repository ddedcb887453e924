/* Reads a MadGraph job into runs, each with a process and the options of its collision.
 *
 * folder.h finds the files, and script.h reads the commands into launches. For each launch,
 * processes.h opens the model and gives the default run card, cards.h applies the user's cards and
 * "set" lines, scans.h lists the points, and options.h translates each point. */
#ifndef SIGMAKIN_JOB_JOB_H
#define SIGMAKIN_JOB_JOB_H

#include "job/beam_options.h"

typedef struct {
  sk_script_run shown;
  Densities densities;
  const char *name; /* after the script's "output", or NULL */
} JobRun;

struct sk_script {
  Arena arena; /* is not allocated from after the reading */
  Report report;
  ARRAY(JobRun) runs;
  bool only_checks;
};

/* `options` are as for sk_script_read. */
sk_status job_read(const char *path, const char *const *options, sk_script **job, sk_error *error);
void job_destroy(sk_script *job);

#endif
