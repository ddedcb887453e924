/* The files of a run: the event file, its checkpoint and the plot. Under MPI, only the first rank
 * has them. The functions below are called in the order in which they are declared. */
#ifndef SIGMAKIN_GENERATE_FILES_H
#define SIGMAKIN_GENERATE_FILES_H

#include "generate/checkpoint.h"
#include "generate/event_weights.h"
#include "plot/plot.h"
#include "system/output.h"

/* It starts as all zeros. */
typedef struct {
  Output *events, *picture;
  Checkpoint *checkpoint; /* its first round is the survey, and has no event */
  Plot *plot;
  EventWeights weights;
  double unit, alpha_qed;
  int numbers[MAX_PROCESSES]; /* each process's IDPRUP */
  const Round *round;         /* the round being copied; `next` is its first unwritten event */
  uint64_t next;
  char *text; /* for one batch of the weights */
  size_t *lengths;
} RunFiles;

/* These two open the files before any work is done, so that a bad path, a missing member of a
 * set or another run's checkpoint is refused at once. */
sk_status files_open(RunFiles *files, const sk_collision *collision, const sk_generate_job *job,
                     sk_error *error);
sk_status files_open_checkpoint(RunFiles *files, sk_collision *collision,
                                const sk_generate_job *job, sk_error *error);

/* Writes the event file's header. The job must have its results, and the checkpoint all its events.
 */
sk_status files_start(RunFiles *files, const sk_collision *collision, const sk_generate_job *job,
                      sk_error *error);

/* Copies the next `count` events from the checkpoint to the event file, and adds them to the
 * plot. */
sk_status files_copy(RunFiles *files, uint64_t count, sk_error *error);

/* Ends the event file, draws the plot, and gives both their final names. The collision gets
 * its uncertainties. */
sk_status files_finish(RunFiles *files, sk_collision *collision, const sk_generate_job *job,
                       sk_error *error);

void files_close(RunFiles *files, bool keep_checkpoint);

#endif
