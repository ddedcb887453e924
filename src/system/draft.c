#include "system/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static bool start(FileDraft *draft, const char *path) {
  *draft = (FileDraft){.file = -1};
  return path_format(&draft->path, "%s", path);
}

/* The caller holds unfinished_lock. */
static void list_as_unfinished(FileDraft *draft) {
  draft->is_named = true;
  draft->unfinished.path = draft->path.text;
  unfinished_add(&draft->unfinished);
}

bool draft_create(FileDraft *draft, const char *path) {
  if (!start(draft, path))
    return false;
  unfinished_lock();
  draft->file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (draft->file >= 0)
    list_as_unfinished(draft);
  unfinished_unlock();
  return draft->file >= 0;
}

/* mkstemp would ignore the umask, and a thread cannot read the umask without changing it. */
bool draft_create_unique(FileDraft *draft, const char *prefix) {
  *draft = (FileDraft){.file = -1};
  uint64_t ending;
  Path path;
  return getentropy(&ending, sizeof ending) == 0 &&
         path_format(&path, "%s%016" PRIx64, prefix, ending) && draft_create(draft, path.text);
}

static Path descriptor_path(int file) {
  Path path;
  path_format(&path, "/proc/self/fd/%d", file);
  return path;
}

/* Without /proc, the file could never be given a name. */
bool draft_create_unnamed(FileDraft *draft, const char *path) {
  if (!start(draft, path))
    return false;
  draft->file = open(path_folder(path).text, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (draft->file >= 0 && access(descriptor_path(draft->file).text, F_OK) != 0)
    draft_close(draft);
  return draft->file >= 0;
}

bool draft_is_lost(const FileDraft *draft) {
  struct stat own, named;
  return draft->is_named && (fstat(draft->file, &own) != 0 ||
                             lstat(draft->path.text, &named) != 0 || !is_same_file(&own, &named));
}

bool draft_flush(FileDraft *draft) {
  draft->is_flushed = fsync(draft->file) == 0;
  return draft->is_flushed;
}

/* The file is already in place, so it is no failure if its folder cannot be flushed. */
static void flush_new_name(const FileDraft *draft, const char *target) {
  const int folder = draft->is_flushed ? open(path_folder(target).text, O_RDONLY | O_CLOEXEC) : -1;
  if (folder >= 0) {
    fsync(folder);
    close(folder);
  }
}

/* linkat cannot replace a file, so an unnamed draft gets its temporary name first. */
static bool give_name(FileDraft *draft) {
  unlink(draft->path.text);
  unfinished_lock();
  if (linkat(AT_FDCWD, descriptor_path(draft->file).text, AT_FDCWD, draft->path.text,
             AT_SYMLINK_FOLLOW) == 0)
    list_as_unfinished(draft);
  unfinished_unlock();
  return draft->is_named;
}

bool draft_replace(FileDraft *draft, const char *target) {
  if ((!draft->is_named && !give_name(draft)) || rename(draft->path.text, target) != 0)
    return false;
  draft->is_named = false;
  unfinished_drop(&draft->unfinished);
  flush_new_name(draft, target);
  return true;
}

/* NFS lacks RENAME_NOREPLACE, and FAT lacks hard links. After a link, draft_close removes the
 * temporary name. */
bool draft_place_new(FileDraft *draft, const char *target) {
  if (renameat2(AT_FDCWD, draft->path.text, AT_FDCWD, target, RENAME_NOREPLACE) == 0)
    draft->is_named = false;
  else if (errno == EEXIST || link(draft->path.text, target) != 0)
    return false;
  flush_new_name(draft, target);
  return true;
}

void draft_close(FileDraft *draft) {
  const int cause = errno;
  if (draft->is_named && !draft_is_lost(draft))
    unlink(draft->path.text);
  unfinished_drop(&draft->unfinished);
  if (draft->file >= 0)
    close(draft->file);
  draft->file = -1;
  draft->is_named = false;
  errno = cause;
}

bool draft_save(const char *path, Bytes contents) {
  Path prefix;
  if (!path_format(&prefix, "%s.", path))
    return false;
  FileDraft draft;
  const bool saved = draft_create_unique(&draft, prefix.text) && fchmod(draft.file, 0644) == 0 &&
                     file_append(draft.file, contents.data, contents.size) && draft_flush(&draft) &&
                     draft_replace(&draft, path);
  draft_close(&draft);
  return saved;
}
