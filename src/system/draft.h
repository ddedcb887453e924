/* Makes a file appear whole or not at all. The data go to a draft, a temporary file on the same
 * file system, which then takes the final name in one step. sk_abandon removes open drafts.
 *
 * Create a draft, write to its `file`, flush it, move it with draft_replace or draft_place_new, and
 * close it, also after a failure. Each function returns false on failure, with the cause in errno.
 * The caller must not hold unfinished_lock. */
#ifndef SIGMAKIN_SYSTEM_DRAFT_H
#define SIGMAKIN_SYSTEM_DRAFT_H

#include "system/files.h"
#include "system/unfinished.h"

/* It must stay at one address from its creation until it is closed. */
typedef struct {
  int file;  /* open for writing, or -1 */
  Path path; /* the temporary name */
  bool is_named, is_flushed;
  Unfinished unfinished;
} FileDraft;

/* Fails with EEXIST if `path` exists, so that a draft can also serve as a lock. Every draft gets
 * the permissions that the umask leaves to a new file. */
bool draft_create(FileDraft *draft, const char *path);

/* The draft's name is `prefix` and a random ending. */
bool draft_create_unique(FileDraft *draft, const char *prefix);

/* This draft has no name, so that not even SIGKILL leaves it behind. It takes the name `path` only
 * for a moment, in draft_replace. Some file systems, such as NFS, cannot do this. */
bool draft_create_unnamed(FileDraft *draft, const char *path);

/* Whether another process has removed the draft, or put a file of its own in its place. */
bool draft_is_lost(const FileDraft *draft);

/* Waits until the data are on the disk, and makes the move wait likewise. Only a file whose readers
 * can detect damage, such as an entry of the kernel cache, may do without it. */
bool draft_flush(FileDraft *draft);

/* Moves the draft to `target`. A file or a symbolic link of that name is replaced. */
bool draft_replace(FileDraft *draft, const char *target);

/* Moves a named draft to `target`, or fails with EEXIST if that name is taken. */
bool draft_place_new(FileDraft *draft, const char *target);

/* Removes the draft unless it has been moved. Keeps errno. */
void draft_close(FileDraft *draft);

/* All the steps at once: creates or replaces a file, which everyone may read. */
bool draft_save(const char *path, Bytes contents);

#endif
