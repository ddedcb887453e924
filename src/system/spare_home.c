#include "system/spare_home.h"

#include "support/error.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static sk_status unusable(const char *folder, sk_error *error) {
  return FAIL(error, SK_ERROR_IO, "cannot use '%s': %s", folder, strerror(errno));
}

/* In a container, the system's files may show another owner than 0, which /proc then shows too. */
static bool is_trusted(uid_t owner) {
  struct stat system;
  return owner == geteuid() || owner == 0 ||
         (stat("/proc", &system) == 0 && owner == system.st_uid);
}

/* A folder's owner can rename what is in it. So can whoever may write to it, unless it is sticky,
 * as /tmp is. `path` has no links. */
static sk_status check_ancestors(Path path, sk_error *error) {
  for (;;) {
    struct stat status;
    if (stat(path.text, &status) != 0)
      return unusable(path.text, error);
    if (!is_trusted(status.st_uid) ||
        (status.st_mode & (S_IWGRP | S_IWOTH) && !(status.st_mode & S_ISVTX)))
      return FAIL(error, SK_ERROR_IO, "other users can replace what is in '%s'", path.text);
    if (strcmp(path.text, "/") == 0)
      return SK_OK;
    char *slash = strrchr(path.text, '/');
    slash[slash == path.text] = '\0';
  }
}

sk_status spare_home_in(const char *parent, bool create, Path *folder, sk_error *error) {
  Path real;
  if (!realpath(parent, real.text) ||
      !path_format(folder, "%s/sigmakin-%u", real.text, (unsigned)geteuid()))
    return unusable(parent, error);
  TRY(check_ancestors(real, error));
  struct stat status;
  if ((create && mkdir(folder->text, 0700) != 0 && errno != EEXIST) ||
      lstat(folder->text, &status) != 0)
    return unusable(folder->text, error);
  if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
      status.st_mode & (S_IWGRP | S_IWOTH))
    return FAIL(error, SK_ERROR_IO, "'%s' is not a folder that only you can write to",
                folder->text);
  return create && access(folder->text, W_OK) != 0 ? unusable(folder->text, error) : SK_OK;
}

sk_status spare_home(bool create, Path *folder, sk_error *error) {
  const char *named = getenv("TMPDIR");
  if (named && *named && spare_home_in(named, create, folder, NULL) == SK_OK)
    return SK_OK;
  const sk_status status = spare_home_in("/tmp", create, folder, error);
  return status == SK_OK ? SK_OK : spare_home_in("/dev/shm", create, folder, NULL);
}
