#include "system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool path_format(Path *path, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf(path->text, sizeof path->text, format, arguments);
  va_end(arguments);
  if (length >= 0 && length < (int)sizeof path->text)
    return true;
  errno = ENAMETOOLONG;
  return false;
}

Path path_folder(const char *path) {
  Path copy, folder;
  path_format(&copy, "%s", path);
  path_format(&folder, "%s", dirname(copy.text));
  return folder;
}

static bool read_all(int file, size_t limit, Bytes *contents) {
  struct stat status;
  if (fstat(file, &status) != 0)
    return false;
  const size_t size = (size_t)status.st_size;
  if (!S_ISREG(status.st_mode) || size > limit) {
    errno = size > limit ? EFBIG : EINVAL;
    return false;
  }
  char *data = malloc(size + 1);
  if (!data)
    return false;
  size_t done = 0;
  while (done < size) {
    const ssize_t got = read(file, data + done, size - done);
    if (got == 0)
      break;
    if (got < 0 && errno != EINTR) {
      free(data);
      return false;
    }
    done += got > 0 ? (size_t)got : 0;
  }
  data[done] = '\0';
  *contents = (Bytes){data, done};
  return true;
}

bool file_read(const char *path, size_t limit, Bytes *contents) {
  /* Without O_NONBLOCK, a named pipe in the file's place would hang. */
  const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0)
    return false;
  const bool done = read_all(file, limit, contents);
  close(file);
  return done;
}

bool file_write(const char *path, const Bytes *parts, int count) {
  FILE *file = fopen(path, "we");
  if (!file)
    return false;
  bool written = true;
  for (int i = 0; i < count && written; i++)
    written = fwrite(parts[i].data, 1, parts[i].size, file) == parts[i].size;
  return fclose(file) == 0 && written;
}

bool bytes_reserve(Bytes *buffer, size_t size) {
  if (buffer->data && size <= buffer->size)
    return true;
  free(buffer->data);
  *buffer = (Bytes){malloc(size + size / 4), size + size / 4};
  return buffer->data;
}

bool file_append(int file, const void *data, size_t bytes) {
  for (size_t done = 0; done < bytes;) {
    const ssize_t written = write(file, (const char *)data + done, bytes - done);
    if (written < 0 && errno != EINTR)
      return false;
    done += written > 0 ? (size_t)written : 0;
  }
  return true;
}

bool file_write_at(int file, uint64_t place, const void *data, size_t bytes) {
  for (size_t done = 0; done < bytes;) {
    const ssize_t written =
        pwrite(file, (const char *)data + done, bytes - done, (off_t)(place + done));
    if (written < 0 && errno != EINTR)
      return false;
    done += written > 0 ? (size_t)written : 0;
  }
  return true;
}

bool folder_create(const char *path) {
  Path parent;
  if (!path_format(&parent, "%s", path))
    return false;
  /* If a parent cannot be made, the last mkdir fails too, but the parent's errno is the cause. */
  int cause = 0;
  for (char *slash = strchr(parent.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    if (mkdir(parent.text, 0700) != 0 && errno != EEXIST && !cause)
      cause = errno;
    *slash = '/';
  }
  if (mkdir(path, 0700) == 0 || errno == EEXIST)
    return true;
  errno = cause ? cause : errno;
  return false;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *walk) {
  (void)status, (void)type, (void)walk;
  return remove(path);
}

bool tree_remove(const char *path) {
  return nftw(path, remove_one, 8, FTW_DEPTH | FTW_PHYS) == 0;
}
