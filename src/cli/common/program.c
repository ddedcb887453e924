#include "cli/common/program.h"

#include "cli/common/ranks.h"
#include "cli/common/watcher.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void intercept_failure(const char *message) {
  watcher_take_failure(message);
  ranks_fail(message);
}

void program_start(const char *name) {
  failure_set_up(name, intercept_failure);
}

void print_warning(const char *text) {
  if (ranks_world().rank == 0)
    fprintf(stderr, "%s: warning: %s\n", program_name(), text);
}

void print_plan_warnings(const sk_plan *plan) {
  const char *warning;
  for (int index = 0; (warning = sk_plan_warning(plan, index)); index++)
    print_warning(warning);
}

const char *output_path(const char *flag) {
  return flag && strcmp(flag, "-") == 0 ? "/dev/stdout" : flag;
}

bool is_standard_output(const char *path) {
  struct stat file, output;
  return path && stat(path, &file) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
         file.st_dev == output.st_dev && file.st_ino == output.st_ino && !S_ISCHR(file.st_mode);
}

void flush_output(void) {
  if (fflush(stdout) != 0 || ferror(stdout))
    die("cannot write to standard output: %s", strerror(errno));
}

void succeed(void) {
  flush_output();
  watcher_take_failure(""); /* After a signal, a calling script must not see success. */
  ranks_finish();
  exit(EXIT_SUCCESS);
}

void print_version(void) {
  puts("sigmakin " SK_VERSION);
}
