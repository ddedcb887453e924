#include "farm/pack_program.h"

#include "support/error.h"

#include <string.h>
#include <unistd.h>

/* A distribution may have copies of a library for newer CPUs, such as glibc-hwcaps/x86-64-v3/. */
static const char *plainest_copy(const Staging *staging, const char *path) {
  const char *special = strstr(path, "/glibc-hwcaps/");
  if (!special)
    return path;
  const char *plain =
      formatted(staging->arena, "%.*s%s", (int)(special - path), path, strrchr(path, '/'));
  return access(plain, R_OK) == 0 ? plain : path;
}

/* A line of the loader's list is "NAME => PATH (ADDRESS)", or "PATH (ADDRESS)" for itself. */
static sk_status pack_library(const Staging *staging, char *line, sk_error *error) {
  line += strspn(line, " \t");
  char *address = strrchr(line, '('), *arrow = strstr(line, " => ");
  if (arrow && !address)
    return FAIL(error, SK_ERROR_IO, "the program lacks a library: %s", line);
  if (!address || address == line || !strchr(line, '/'))
    return SK_OK;
  address[-1] = '\0';
  const char *path = arrow ? arrow + strlen(" => ") : line;
  if (arrow)
    *arrow = '\0';
  const char *slash = strrchr(line, '/');
  if (!slash)
    return staging_link(staging, formatted(staging->arena, PACKED_LIBRARIES "/%s", line),
                        plainest_copy(staging, path), error);
  return strncmp(slash, "/ld", strlen("/ld")) == 0
             ? staging_link(staging, PACKED_LOADER, path, error)
             : FAIL(error, SK_ERROR_IO, "the program needs %s by its path, which nodes lack", line);
}

sk_status pack_program(const Staging *staging, const char *program, sk_error *error) {
  char *printed;
  if (!program) {
    if (staging_run(staging, "command -v \"$1\"", "sigmakin", &printed, NULL) != SK_OK)
      return FAIL(error, SK_ERROR_IO,
                  "a pack holds the program sigmakin, which is not in PATH: give the job its path");
    program = strsep(&printed, "\n");
  }
  TRY(staging_link(staging, PACKED_PROGRAM, program, error));
  sk_error cause;
  if (staging_run(staging, "unset LD_PRELOAD; LD_TRACE_LOADED_OBJECTS=1 \"$1\"",
                  staging_path(staging, PACKED_PROGRAM), &printed, &cause) != SK_OK)
    return FAIL(error, SK_ERROR_IO, "cannot list the libraries of %s: %s", program, cause.message);
  for (char *line; (line = strsep(&printed, "\n"));)
    TRY(pack_library(staging, line, error));
  if (access(staging_path(staging, PACKED_LOADER), X_OK) == 0)
    return SK_OK;
  return FAIL(error, SK_ERROR_IO, "%s is not a program that glibc's loader starts", program);
}
