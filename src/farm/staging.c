#include "farm/staging.h"

#include "support/error.h"
#include "system/spawn.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_COPIED_BYTES = 1 << 28 };

const char *staging_path(const Staging *staging, const char *name) {
  return formatted(staging->arena, "%s/" PACK_FOLDER "/%s", staging->root, name);
}

static sk_status refuse(const char *verb, const char *path, sk_error *error) {
  return FAIL(error, SK_ERROR_IO, "cannot %s %s for the pack: %s", verb, path, strerror(errno));
}

static bool make_room(const char *path) {
  errno = ENAMETOOLONG;
  return strlen(path) < PATH_MAX && folder_create(path_folder(path).text);
}

sk_status staging_write(const Staging *staging, const char *name, Bytes contents, bool is_program,
                        sk_error *error) {
  const char *path = staging_path(staging, name);
  if (make_room(path) && file_write(path, &contents, 1) && (!is_program || chmod(path, 0700) == 0))
    return SK_OK;
  return refuse("write", path, error);
}

sk_status staging_copy(const Staging *staging, const char *name, const char *source,
                       sk_error *error) {
  Bytes contents;
  if (!file_read(source, MOST_COPIED_BYTES, &contents))
    return errno == EINVAL ? FAIL(error, SK_ERROR_IO, "cannot pack %s: it is no plain file", source)
                           : refuse("read", source, error);
  const sk_status status = staging_write(staging, name, contents, false, error);
  free(contents.data);
  return status;
}

sk_status staging_link(const Staging *staging, const char *name, const char *source,
                       sk_error *error) {
  const char *path = staging_path(staging, name);
  Path target;
  struct stat wanted, old;
  if (!realpath(source, target.text) || stat(target.text, &wanted) != 0)
    return refuse("read", source, error);
  if (stat(path, &old) != 0)
    return make_room(path) && symlink(target.text, path) == 0 ? SK_OK
                                                              : refuse("write", path, error);
  if (is_same_file(&wanted, &old))
    return SK_OK;
  return FAIL(error, SK_ERROR_ARGUMENT, "cannot pack %s: another file would also be %s", source,
              name);
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

sk_status folder_list(Arena *arena, const char *folder, Words *names, sk_error *error) {
  *names = (Words){0};
  DIR *listing = opendir(folder);
  if (!listing)
    return refuse("read", folder, error);
  for (const struct dirent *entry; (entry = readdir(listing));)
    if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
      PUSH(arena, *names, arena_copy(arena, entry->d_name, strlen(entry->d_name) + 1));
  closedir(listing);
  if (names->count)
    qsort(names->at, (size_t)names->count, sizeof *names->at, compare_names);
  return SK_OK;
}

sk_status staging_link_all(const Staging *staging, const char *name, const char *folder,
                           const char *pattern, sk_error *error) {
  Words files;
  TRY(folder_list(staging->arena, folder, &files, error));
  for (int k = 0; k < files.count; k++) {
    const char *source = formatted(staging->arena, "%s/%s", folder, files.at[k]);
    struct stat status;
    if (fnmatch(pattern, files.at[k], FNM_PERIOD) == 0 && stat(source, &status) == 0 &&
        S_ISREG(status.st_mode))
      TRY(staging_link(staging, formatted(staging->arena, "%s/%s", name, files.at[k]), source,
                       error));
  }
  return SK_OK;
}

sk_status staging_run(const Staging *staging, const char *script, const char *argument,
                      char **printed, sk_error *error) {
  const char *whole = formatted(staging->arena, "cd \"$2\" && { %s; } > log 2>&1", script);
  const char *const command[] = {"/bin/sh", "-c", whole, "sh", argument, staging->root, NULL};
  const sk_status status = spawn_compiler(command, NULL, &(CompilerOutput){""}, NULL);
  const char *path = formatted(staging->arena, "%s/log", staging->root);
  Bytes log;
  if (!file_read(path, MOST_COPIED_BYTES, &log))
    return FAIL(error, SK_ERROR_IO, "cannot run /bin/sh in %s", staging->root);
  char *text = *printed = arena_copy(staging->arena, log.data, log.size + 1);
  free(log.data);
  unlink(path);
  if (status == SK_OK)
    return SK_OK;
  /* The program's message may have several lines, and comes after its warnings. */
  const char *message = text;
  for (const char *line = text; (line = strstr(line, "\nsigmakin: "));)
    message = ++line;
  for (char *end = strchr(text, '\0'); end > text && end[-1] == '\n';)
    *--end = '\0';
  return FAIL(error, status, "%s", *message ? message : "it ended without a message");
}
