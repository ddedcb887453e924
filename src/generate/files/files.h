/* The files of a run: the event file, its checkpoint and the plot. Under MPI, only the first rank
 * has them. The functions below are called in the order in which they are declared. */
#ifndef SIGMAKIN_GENERATE_FILES_FILES_H
#define SIGMAKIN_GENERATE_FILES_FILES_H

#include "generate/files/blocks.h"
#include "generate/files/checkpoint.h"
#include "plot/plot.h"
#include "system/output.h"

/* A round that is copied from the checkpoint, and the memory that it is read into. */
typedef struct {
  RoundPlace place;
  RoundBuffers buffers;
  const Round *round;
} CopiedRound;

/* It starts as all zeros. */
typedef struct {
  Output *events, *picture;
  Checkpoint *checkpoint; /* its first round is the survey, and has no event */
  Plot *plot;
  BlockMaker maker; /* other ranks may have this too */
  bool is_hdf5, has_started;
  bool is_settled;     /* see files_start */
  uint64_t written;    /* the events in the file */
  int64_t next_round;  /* the place in the checkpoint of the first that are not */
  CopiedRound *copied; /* one for each thread */
} RunFiles;

/* These two open the files before any work is done, so that a bad path, a missing member of a
 * set or another run's checkpoint is refused at once. */
sk_status files_open(RunFiles *files, const sk_collision *collision, const sk_generate_job *job,
                     sk_error *error);
sk_status files_open_checkpoint(RunFiles *files, sk_collision *collision,
                                const sk_generate_job *job, sk_error *error);

/* Whether the event file can take events before the run's results are final. A pipe cannot, as its
 * header goes first. */
bool files_can_stream(const RunFiles *files);

/* Starts the event file, or an HDF5 file anew, for events of at most `most_particles`. The job must
 * have its results. If `is_settled`, these may still change, apart from the unit weight. */
sk_status files_start(RunFiles *files, const sk_collision *collision, const sk_generate_job *job,
                      bool is_settled, int most_particles, sk_error *error);

/* Appends the block of the round that ends at that place of the checkpoint. */
sk_status files_append(RunFiles *files, Block *block, int64_t round_end, sk_error *error);

/* Copies a round for each thread from the checkpoint to the event file and the plot, but stops once
 * the file has `wanted` events. See copy.c. */
sk_status files_copy(RunFiles *files, uint64_t wanted, sk_error *error);

/* Ends the event file, draws the plot, and gives both their final names. The collision gets
 * its uncertainties. */
sk_status files_finish(RunFiles *files, sk_collision *collision, const sk_generate_job *job,
                       sk_error *error);

void files_close(RunFiles *files, bool keep_checkpoint);

#endif
