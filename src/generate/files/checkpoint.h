/* A checkpoint holds the rounds that a run has finished, in a file beside its output. A stopped run
 * resumes from it, and a finished run copies its events from it. The format is in
 * docs/reference/file-formats.md. */
#ifndef SIGMAKIN_GENERATE_FILES_CHECKPOINT_H
#define SIGMAKIN_GENERATE_FILES_CHECKPOINT_H

#include "generate/files/round.h"

typedef struct Checkpoint Checkpoint;

/* Opens or creates the checkpoint of the file `output`, and locks it. If `output` is NULL, the
 * checkpoint is a temporary file. `settings` are lines of the form "name = value". A checkpoint
 * that holds work done with other settings is refused, and left as it is. */
sk_status checkpoint_open(const Model *model, const char *output, const char *settings,
                          Checkpoint **checkpoint, sk_error *error);

/* Whether the file `output`, which may be NULL, has an unfinished run of version 1. */
bool checkpoint_has_former_events(const char *output);

/* Returns the file's path, or NULL if it is temporary. */
const char *checkpoint_path(const Checkpoint *checkpoint);

/* Reads the next round, which is valid until the next call. It is NULL at the end of the file, and
 * at the first round that is cut off or damaged. */
sk_status checkpoint_read(Checkpoint *checkpoint, const Round **round, sk_error *error);
void checkpoint_rewind(Checkpoint *checkpoint);

/* Writes a round after the last one that was read or written, and discards all that followed. */
sk_status checkpoint_write(Checkpoint *checkpoint, const Round *round, sk_error *error);

/* The same in two steps, of which any thread may take the first. That returns the size of a round's
 * record, and writes the record unless that is NULL. */
size_t checkpoint_make_record(const Model *model, const Round *round, unsigned char *record);
sk_status checkpoint_write_record(Checkpoint *checkpoint, Bytes record, sk_error *error);

/* Memory that a round is read into. It starts as all zeros, and both parts must be freed. */
typedef struct {
  Bytes record, round; /* with their capacities */
} RoundBuffers;

/* Where a round lies in the file. */
typedef struct {
  int64_t start, end;
  uint64_t events;
} RoundPlace;

/* The start of the first round, and the end of the last that was read or written. */
int64_t checkpoint_start(const Checkpoint *checkpoint);
int64_t checkpoint_end(const Checkpoint *checkpoint);

/* Reading in two steps. The first finds the round at `start`, whose end is -1 if there is none. Any
 * thread may take the second, whose round is NULL if it is damaged. */
sk_status checkpoint_find(const Checkpoint *checkpoint, int64_t start, RoundPlace *place,
                          sk_error *error);
sk_status checkpoint_read_at(const Checkpoint *checkpoint, int64_t place, RoundBuffers *buffers,
                             const Round **round, sk_error *error);

/* Removes the file unless `keep`. The checkpoint may be NULL. */
void checkpoint_close(Checkpoint *checkpoint, bool keep);

#endif
