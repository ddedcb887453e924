/* A run's files, which only the first rank has. */
#ifndef SIGMAKIN_GENERATE_FILES_H
#define SIGMAKIN_GENERATE_FILES_H

#include "generate/checkpoint.h"
#include "generate/plot.h"
#include "system/output.h"

/* Start from all zeros. */
typedef struct {
  Output *events, *picture;
  Checkpoint *checkpoint; /* its first round is the survey, and has no event */
  Plot *plot;
  double unit, alpha_qed;
  const Round *round; /* that is being written, up to `next` */
  uint64_t next;
  char *text; /* for some events at once */
  size_t *lengths;
} RunFiles;

/* These two, in this order, refuse all that can be refused before the work. */
sk_status files_open(RunFiles *files, const sk_collision *collision, const sk_generate_job *job,
                     sk_error *error);
sk_status files_open_checkpoint(RunFiles *files, const sk_collision *collision,
                                const sk_generate_job *job, sk_error *error);

/* For a job that has its results, and whose checkpoint has all its events. */
sk_status files_start(RunFiles *files, const sk_collision *collision, const sk_generate_job *job,
                      uint64_t most_at_once, sk_error *error);

/* Takes the next events from the checkpoint to the output and the plot. */
sk_status files_copy(RunFiles *files, uint64_t count, sk_error *error);

/* Puts the output and the plot in place. */
sk_status files_finish(RunFiles *files, const sk_collision *collision, const sk_generate_job *job,
                       sk_error *error);

void files_close(RunFiles *files, bool keep_checkpoint);

#endif
