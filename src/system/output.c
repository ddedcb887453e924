#include "system/output.h"

#include "support/error.h"
#include "system/gzip.h"
#include "system/unfinished.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_BYTES = 1 << 16, WRITEBACK_BYTES = 1 << 25, MOST_LINKS = 40 };

struct Output {
  Path path;            /* as given */
  Path target, partial; /* empty for a stream */
  bool partial_exists;
  Unfinished unfinished; /* the partial file, once it exists */
  size_t since_writeback;
  int file;
  Gzip *gzip;
  size_t buffered;
  char buffer[BUFFER_BYTES];
};

static sk_status refuse(const Output *output, sk_error *error) {
  return FAIL(error, errno == ENOMEM ? SK_ERROR_MEMORY : SK_ERROR_IO, "cannot write %s: %s",
              output->path.text, strerror(errno));
}

static Path folder_of(Path path) {
  Path folder;
  path_format(&folder, "%s", dirname(path.text));
  return folder;
}

static Path descriptor_path(int file) {
  Path path;
  path_format(&path, "/proc/self/fd/%d", file);
  return path;
}

/* Also to a file that is not there yet. A link in /proc, where /dev/stdout leads, stands for a file
 * that is open already and must not be replaced: it leaves the path empty. */
static bool follow_links(Path *path) {
  struct stat link, proc;
  for (int links = 0; lstat(path->text, &link) == 0 && S_ISLNK(link.st_mode); links++) {
    if (stat("/proc/self/fd", &proc) == 0 && proc.st_dev == link.st_dev) {
      *path->text = '\0';
      return true;
    }
    Path next = {0};
    const Path folder = folder_of(*path);
    errno = ELOOP;
    if (links == MOST_LINKS || readlink(path->text, next.text, sizeof next.text - 1) < 0 ||
        !(*next.text == '/' ? path_format(path, "%s", next.text)
                            : path_format(path, "%s/%s", folder.text, next.text)))
      return false;
  }
  return true;
}

/* A file without a name leaves nothing behind a kill. NFS has none. */
static bool open_unnamed(Output *output) {
  output->file = open(folder_of(output->target).text, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (output->file >= 0 && access(descriptor_path(output->file).text, F_OK) != 0) {
    close(output->file);
    output->file = -1;
  }
  return output->file >= 0;
}

static bool is_one_file(const struct stat *a, const struct stat *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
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

/* The caller holds the lock of the unfinished. */
static void list_partial(Output *output) {
  output->partial_exists = true;
  output->unfinished.path = output->partial.text;
  unfinished_add(&output->unfinished);
}

/* A partial file that is there is a killed run's, or a running one's whose lock does not reach this
 * machine. So it is replaced and not reused: two runs never write to one file, and the earlier one
 * finds out before it puts anything in place. */
static sk_status open_partial(Output *output, sk_error *error) {
  if (is_locked(output->partial.text))
    return refuse_rival(output, error);
  unlink(output->partial.text);
  unfinished_lock();
  output->file = open(output->partial.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (output->file >= 0)
    list_partial(output);
  unfinished_unlock();
  if (output->file < 0 && errno == ENOENT)
    return FAIL(error, SK_ERROR_IO, "cannot write %s: the folder %s does not exist",
                output->path.text, folder_of(output->target).text);
  if (output->file < 0)
    return refuse(output, error);
  flock(output->file, LOCK_EX | LOCK_NB);
  return SK_OK;
}

static bool owns_partial(const Output *output) {
  struct stat own, named;
  return output->partial_exists && fstat(output->file, &own) == 0 &&
         lstat(output->partial.text, &named) == 0 && is_one_file(&own, &named);
}

static sk_status refuse_inputs(const char *path, const struct stat *old, const char *const *inputs,
                               sk_error *error) {
  struct stat input;
  for (; inputs && *inputs; inputs++)
    if (stat(*inputs, &input) == 0 && is_one_file(&input, old))
      return FAIL(error, SK_ERROR_ARGUMENT,
                  "the output %s is the same file as the input %s: choose another name", path,
                  *inputs);
  return SK_OK;
}

static sk_status open_file(Output *output, const char *const *inputs, sk_error *error) {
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
  if (!*output->target.text) {
    output->file = open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
    return output->file >= 0 ? SK_OK : refuse(output, error);
  }
  /* A name that is too long should show now, not after the work. */
  if (!path_format(&output->partial, "%s.sigmakin-partial", output->target.text) ||
      (access(output->partial.text, F_OK) != 0 && errno == ENAMETOOLONG))
    return refuse(output, error);
  struct stat partial;
  if (stat(output->partial.text, &partial) == 0)
    TRY(refuse_inputs(output->partial.text, &partial, inputs, error));
  if (!open_unnamed(output))
    TRY(open_partial(output, error));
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

sk_status output_open(const char *path, const char *const *inputs, Output **output,
                      sk_error *error) {
  *output = NULL;
  if (!*path)
    return FAIL(error, SK_ERROR_ARGUMENT, "the name of the file to write is empty");
  const char *suffix = strrchr(path, '.');
  if (names_other_compression(suffix))
    return FAIL(error, SK_ERROR_ARGUMENT, "cannot write %s: the only compression is .gz", path);
  Output *opened = calloc(1, sizeof *opened);
  if (!opened)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  opened->file = -1;
  sk_status status =
      path_format(&opened->path, "%s", path)
          ? open_file(opened, inputs, error)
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

const char *output_target(const Output *output) {
  return *output->target.text ? output->target.text : NULL;
}

bool output_is_same(const Output *a, const Output *b) {
  Path first = a->target, second = b->target;
  struct stat one, other;
  if (!output_target(a) || !output_target(b))
    return stat(a->path.text, &one) == 0 && stat(b->path.text, &other) == 0 &&
           is_one_file(&one, &other) && !S_ISCHR(one.st_mode);
  return stat(folder_of(first).text, &one) == 0 && stat(folder_of(second).text, &other) == 0 &&
         is_one_file(&one, &other) && strcmp(basename(first.text), basename(second.text)) == 0;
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

/* No signal ends a process that waits for the disk. So the disk gets the data as they come, and the
 * last fsync has little to wait for. */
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

/* A link cannot replace a file, so an unnamed one goes by way of the partial name. */
static bool name_partial(Output *output) {
  unlink(output->partial.text);
  unfinished_lock();
  if (linkat(AT_FDCWD, descriptor_path(output->file).text, AT_FDCWD, output->partial.text,
             AT_SYMLINK_FOLLOW) == 0)
    list_partial(output);
  unfinished_unlock();
  return output->partial_exists;
}

static sk_status put_in_place(Output *output, sk_error *error) {
  if (output->partial_exists && !owns_partial(output))
    return refuse_rival(output, error);
  if ((!output->partial_exists && !name_partial(output)) ||
      rename(output->partial.text, output->target.text) != 0)
    return refuse(output, error);
  output->partial_exists = false;
  const int folder = open(folder_of(output->target).text, O_RDONLY | O_CLOEXEC);
  if (folder >= 0) {
    fsync(folder);
    close(folder);
  }
  return SK_OK;
}

static sk_status finish(Output *output, sk_error *error) {
  if (!(output->gzip ? gzip_finish(output->gzip) : flush(output)))
    return refuse(output, error);
  if (!output_target(output))
    return SK_OK;
  return fsync(output->file) == 0 ? put_in_place(output, error) : refuse(output, error);
}

sk_status output_close(Output *output, sk_status status, sk_error *error) {
  if (!output)
    return status;
  if (status == SK_OK)
    status = finish(output, error);
  if (owns_partial(output))
    unlink(output->partial.text);
  unfinished_drop(&output->unfinished);
  if (output->file >= 0)
    close(output->file);
  gzip_destroy(output->gzip);
  free(output);
  return status;
}
