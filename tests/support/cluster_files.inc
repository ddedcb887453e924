/* For LD_PRELOAD: a file system like those of clusters. It has no files without a name, and flock
 * excludes nobody or, if $FLOCK_FAILS is set, fails. If $DISK_STALLED names a file, fsync writes
 * the process's number there and never returns. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int flock(int file, int operation) {
  errno = ENOSYS;
  return getenv("FLOCK_FAILS") ? -1 : 0;
}

int fsync(int file) {
  const char *mark = getenv("DISK_STALLED");
  if (!mark)
    return 0;
  dprintf(creat(mark, 0600), "%d\n", getpid());
  for (;;)
    pause();
}

int open(const char *path, int flags, ...) {
  if ((flags & O_TMPFILE) == O_TMPFILE) {
    errno = EOPNOTSUPP;
    return -1;
  }
  va_list arguments;
  va_start(arguments, flags);
  const int mode = flags & O_CREAT ? va_arg(arguments, int) : 0;
  va_end(arguments);
  return openat(AT_FDCWD, path, flags, mode);
}
