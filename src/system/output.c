#include "system/output.h"

#include "support/error.h"
#include "system/draft.h"
#include "system/gzip.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_BYTES = 1 << 16, WRITEBACK_BYTES = 1 << 25, MOST_LINKS = 40 };

struct Output {
  Path path;   /* as the user gave it */
  Path target; /* where its symbolic links lead; empty for a stream, such as a pipe */
  FileDraft draft;
  int file; /* the draft's descriptor, or the stream's */
  size_t reserved, since_writeback;
  Gzip *gzip;
  size_t buffered;
  char buffer[BUFFER_BYTES];
};

static sk_status refuse(const Output *output, sk_error *error) {
  return FAIL(error, errno == ENOMEM ? SK_ERROR_MEMORY : SK_ERROR_IO, "cannot write %s: %s",
              output->path.text, strerror(errno));
}

/* Follows symbolic links, even to a file that does not exist yet. A link in /proc, where
 * /dev/stdout leads, stands for a file that is already open and must not be replaced: it empties
 * the path. */
static bool follow_links(Path *path) {
  struct stat link, proc;
  for (int links = 0; lstat(path->text, &link) == 0 && S_ISLNK(link.st_mode); links++) {
    if (stat("/proc/self/fd", &proc) == 0 && proc.st_dev == link.st_dev) {
      *path->text = '\0';
      return true;
    }
    Path next = {0};
    const Path folder = path_folder(path->text);
    errno = ELOOP;
    if (links == MOST_LINKS || readlink(path->text, next.text, sizeof next.text - 1) < 0 ||
        !(*next.text == '/' ? path_format(path, "%s", next.text)
                            : path_format(path, "%s/%s", folder.text, next.text)))
      return false;
  }
  return true;
}

static sk_status refuse_rival(const Output *output, sk_error *error) {
  return FAIL(error, SK_ERROR_IO, "another run is writing %s", output->path.text);
}

static bool is_locked(const char *path) {
  const int file = open(path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (file < 0)
    return false;
  const bool locked = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(file);
  return locked;
}

/* An existing draft belongs to a run that was killed, or to one on another machine, whose lock
 * cannot be seen here. It is replaced and not reused, so that two runs never write to one file. The
 * earlier run then finds its draft lost, and puts nothing in place. */
static sk_status open_named_draft(Output *output, const char *path, sk_error *error) {
  if (is_locked(path))
    return refuse_rival(output, error);
  unlink(path);
  if (draft_create(&output->draft, path)) {
    flock(output->draft.file, LOCK_EX | LOCK_NB);
    return SK_OK;
  }
  if (errno == ENOENT)
    return FAIL(error, SK_ERROR_IO, "cannot write %s: the folder %s does not exist",
                output->path.text, path_folder(output->target.text).text);
  return refuse(output, error);
}

static sk_status refuse_inputs(const char *path, const struct stat *old, const char *const *inputs,
                               sk_error *error) {
  struct stat input;
  for (; inputs && *inputs; inputs++)
    if (stat(*inputs, &input) == 0 && is_same_file(&input, old))
      return FAIL(error, SK_ERROR_ARGUMENT,
                  "the output %s is the same file as the input %s: choose another name", path,
                  *inputs);
  return SK_OK;
}

static sk_status open_file(Output *output, const char *const *inputs, bool needs_name,
                           sk_error *error) {
  const char *path = output->path.text;
  struct stat old;
  const bool exists = stat(path, &old) == 0;
  if ((exists && S_ISDIR(old.st_mode)) || path[strlen(path) - 1] == '/')
    return FAIL(error, SK_ERROR_IO, "cannot write %s: it names a folder, not a file", path);
  if (exists && !S_ISCHR(old.st_mode))
    TRY(refuse_inputs(path, &old, inputs, error));
  if (!exists || S_ISREG(old.st_mode))
    output->target = output->path;
  if ((exists && access(path, W_OK) != 0) || !follow_links(&output->target))
    return refuse(output, error);
  if (!*output->target.text && needs_name)
    return FAIL(error, SK_ERROR_IO, "cannot write %s: HDF5 needs a file, not a pipe or a device",
                path);
  if (!*output->target.text) {
    output->file = open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
    return output->file >= 0 ? SK_OK : refuse(output, error);
  }
  /* A name that is too long should show now, not after the work. */
  Path partial;
  if (!path_format(&partial, "%s.sigmakin-partial", output->target.text) ||
      (access(partial.text, F_OK) != 0 && errno == ENAMETOOLONG))
    return refuse(output, error);
  struct stat old_partial;
  if (stat(partial.text, &old_partial) == 0)
    TRY(refuse_inputs(partial.text, &old_partial, inputs, error));
  if (needs_name || !draft_create_unnamed(&output->draft, partial.text))
    TRY(open_named_draft(output, partial.text, error));
  output->file = output->draft.file;
  if (exists)
    fchmod(output->file, old.st_mode & 0777);
  return SK_OK;
}

static bool names_other_compression(const char *suffix) {
  static const char *const suffixes[] = {".bz2", ".xz", ".zip", ".zst"};
  for (size_t k = 0; suffix && k < sizeof suffixes / sizeof *suffixes; k++)
    if (strcmp(suffix, suffixes[k]) == 0)
      return true;
  return false;
}

bool output_names_hdf5(const char *path) {
  const char *suffix = strrchr(path, '.');
  return suffix && (strcasecmp(suffix, ".h5") == 0 || strcasecmp(suffix, ".hdf5") == 0);
}

static sk_status open_output(const char *path, const char *const *inputs, bool needs_name,
                             Output **output, sk_error *error) {
  *output = NULL;
  if (!*path)
    return FAIL(error, SK_ERROR_ARGUMENT, "the name of the file to write is empty");
  const char *suffix = strrchr(path, '.');
  if (names_other_compression(suffix))
    return FAIL(error, SK_ERROR_ARGUMENT, "cannot write %s: the only compression is .gz", path);
  if (output_names_hdf5(path) && !needs_name)
    return FAIL(error, SK_ERROR_ARGUMENT, "cannot write %s: only new events can go to HDF5", path);
  Output *opened = calloc(1, sizeof *opened);
  if (!opened)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  opened->file = opened->draft.file = -1;
  sk_status status =
      path_format(&opened->path, "%s", path)
          ? open_file(opened, inputs, needs_name, error)
          : FAIL(error, SK_ERROR_IO, "cannot write %.80s...: %s", path, strerror(ENAMETOOLONG));
  if (status == SK_OK && suffix && strcmp(suffix, ".gz") == 0) {
    opened->gzip = gzip_create(opened->file);
    status = opened->gzip ? SK_OK : refuse(opened, error);
  }
  if (status != SK_OK) {
    output_close(opened, status, error);
    return status;
  }
  *output = opened;
  return SK_OK;
}

sk_status output_open(const char *path, const char *const *inputs, Output **output,
                      sk_error *error) {
  return open_output(path, inputs, false, output, error);
}

sk_status output_open_for_library(const char *path, const char *const *inputs, Output **output,
                                  sk_error *error) {
  return open_output(path, inputs, true, output, error);
}

const char *output_draft_path(const Output *output) {
  return output->draft.path.text;
}

const char *output_target(const Output *output) {
  return *output->target.text ? output->target.text : NULL;
}

bool output_is_same(const Output *a, const Output *b) {
  Path first = a->target, second = b->target;
  struct stat one, other;
  if (!output_target(a) || !output_target(b))
    return stat(a->path.text, &one) == 0 && stat(b->path.text, &other) == 0 &&
           is_same_file(&one, &other) && !S_ISCHR(one.st_mode);
  return stat(path_folder(first.text).text, &one) == 0 &&
         stat(path_folder(second.text).text, &other) == 0 && is_same_file(&one, &other) &&
         strcmp(basename(first.text), basename(second.text)) == 0;
}

static bool flush(Output *output) {
  const size_t bytes = output->buffered;
  output->buffered = 0;
  return file_append(output->file, output->buffer, bytes);
}

static bool write_plain(Output *output, const void *data, size_t bytes) {
  if (output->buffered + bytes > BUFFER_BYTES && !flush(output))
    return false;
  if (bytes > BUFFER_BYTES)
    return file_append(output->file, data, bytes);
  memcpy(output->buffer + output->buffered, data, bytes);
  output->buffered += bytes;
  return true;
}

/* No signal can end a process while it waits in fsync. Sending the data to the disk as they come
 * keeps the final fsync short, so that Ctrl-C takes effect soon. */
static bool write_back(Output *output, size_t bytes) {
  output->since_writeback += bytes;
  if (output->since_writeback < WRITEBACK_BYTES || !output_target(output))
    return true;
  output->since_writeback = 0;
  const int flags = SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE;
  return sync_file_range(output->file, 0, 0, flags) == 0 ||
         (errno != EIO && errno != ENOSPC && errno != EDQUOT);
}

sk_status output_write(Output *output, const void *data, size_t bytes, sk_error *error) {
  if (bytes == 0)
    return SK_OK;
  const bool written =
      output->gzip ? gzip_write(output->gzip, data, bytes) : write_plain(output, data, bytes);
  return written && write_back(output, bytes) ? SK_OK : refuse(output, error);
}

bool output_is_gzipped(const Output *output) {
  return output->gzip;
}

sk_status output_write_packed(Output *output, const GzipPiece *piece, const void *packed,
                              sk_error *error) {
  const bool written =
      gzip_append(output->gzip, piece, packed) && write_back(output, piece->packed_bytes);
  return written ? SK_OK : refuse(output, error);
}

sk_status output_reserve(Output *output, size_t bytes, sk_error *error) {
  output->reserved = bytes;
  const bool is_left = output->gzip ? gzip_reserve(output->gzip, bytes)
                                    : lseek(output->file, (off_t)bytes, SEEK_SET) >= 0;
  return is_left ? SK_OK : refuse(output, error);
}

sk_status output_fill_reserved(Output *output, const char *text, sk_error *error) {
  const size_t bytes = strlen(text);
  if (bytes != output->reserved)
    return FAIL(error, SK_ERROR_IO, "cannot write %s: its start does not fit the room left for it",
                output->path.text);
  const bool written = output->gzip ? gzip_fill_reserved(output->gzip, text, bytes)
                                    : file_write_at(output->file, 0, text, bytes);
  return written ? SK_OK : refuse(output, error);
}

sk_status output_write_at(Output *output, uint64_t place, const void *data, size_t bytes,
                          sk_error *error) {
  const bool written = file_write_at(output->file, place, data, bytes) && write_back(output, bytes);
  return written ? SK_OK : refuse(output, error);
}

static sk_status finish(Output *output, sk_error *error) {
  if (!(output->gzip ? gzip_finish(output->gzip) : flush(output)))
    return refuse(output, error);
  if (!output_target(output))
    return SK_OK;
  if (!draft_flush(&output->draft))
    return refuse(output, error);
  if (draft_is_lost(&output->draft))
    return refuse_rival(output, error);
  return draft_replace(&output->draft, output->target.text) ? SK_OK : refuse(output, error);
}

sk_status output_close(Output *output, sk_status status, sk_error *error) {
  if (!output)
    return status;
  if (status == SK_OK)
    status = finish(output, error);
  if (!output_target(output) && output->file >= 0)
    close(output->file);
  draft_close(&output->draft);
  gzip_destroy(output->gzip);
  free(output);
  return status;
}
