/* The rounds of a run so far, in a file beside its output. The format is in
 * docs/reference/file-formats.md. */
#ifndef SIGMAKIN_GENERATE_CHECKPOINT_H
#define SIGMAKIN_GENERATE_CHECKPOINT_H

#include "generate/generator.h"

typedef struct Checkpoint Checkpoint;

/* Opens or makes the checkpoint of the file `output`, and locks it. With NULL, it is a temporary
 * file. `settings` are lines of the form "name = value". One that holds work of other settings is
 * refused, and left as it is. */
sk_status checkpoint_open(const Model *model, const char *output, const char *settings,
                          Checkpoint **checkpoint, sk_error *error);

/* Whether the file `output`, which may be NULL, has an unfinished run of version 1. */
bool checkpoint_has_former_events(const char *output);

/* NULL for a temporary one. */
const char *checkpoint_path(const Checkpoint *checkpoint);

/* Gives the next round, which lasts until the next call; or NULL at the end, or at the first that
 * is torn or damaged. */
sk_status checkpoint_read(Checkpoint *checkpoint, const Round **round, sk_error *error);
void checkpoint_rewind(Checkpoint *checkpoint);

/* Puts a round after the last that was read or written, in place of all that follows. */
sk_status checkpoint_write(Checkpoint *checkpoint, const Round *round, sk_error *error);

/* Removes the file unless `keep`. The checkpoint may be NULL. */
void checkpoint_close(Checkpoint *checkpoint, bool keep);

#endif
