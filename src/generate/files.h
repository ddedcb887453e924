/* The files of a run: the event file, its checkpoint and the plot. Under MPI, only the first rank
 * has them. The functions below are called in the order in which they are declared. */
#ifndef SIGMAKIN_GENERATE_FILES_H
#define SIGMAKIN_GENERATE_FILES_H

#include "generate/checkpoint.h"
#include "generate/event_weights.h"
#include "lhe/hdf5.h"
#include "plot/plot.h"
#include "system/output.h"

/* What one thread works with while the events are copied. */
typedef struct {
  RoundBuffers buffers;
  int64_t place; /* of its round in the checkpoint */
  const Round *round;
  char *text; /* a batch as it goes to the file, before any compression */
  GzipPiece piece;
} Copier;

/* It starts as all zeros. */
typedef struct {
  Output *events, *picture;
  Checkpoint *checkpoint; /* its first round is the survey, and has no event */
  Plot *plot;
  EventWeights weights;
  double unit, alpha_qed;
  int numbers[MAX_PROCESSES]; /* by process, as its events state it */
  bool is_hdf5;
  Hdf5Layout layout;
  Copier *copiers; /* one for each of the weights' threads */
} RunFiles;

/* These two open the files before any work is done, so that a bad path, a missing member of a
 * set or another run's checkpoint is refused at once. */
sk_status files_open(RunFiles *files, const sk_collision *collision, const sk_generate_job *job,
                     sk_error *error);
sk_status files_open_checkpoint(RunFiles *files, sk_collision *collision,
                                const sk_generate_job *job, sk_error *error);

/* Writes the event file's header. The job must have its results, and the checkpoint all its events.
 * None of those has more than `most_particles`. */
sk_status files_start(RunFiles *files, const sk_collision *collision, const sk_generate_job *job,
                      int most_particles, sk_error *error);

/* Copies a round for each thread from the checkpoint to the event file and the plot, but no more
 * than `wanted` events in all. `done` counts them. See copy.c. */
sk_status files_copy(RunFiles *files, uint64_t wanted, uint64_t *done, sk_error *error);

/* Ends the event file, draws the plot, and gives both their final names. The collision gets
 * its uncertainties. */
sk_status files_finish(RunFiles *files, sk_collision *collision, const sk_generate_job *job,
                       sk_error *error);

void files_close(RunFiles *files, bool keep_checkpoint);

#endif
