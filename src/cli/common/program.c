#include "cli/common/program.h"

#include "cli/common/ranks.h"
#include "cli/common/watcher.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void print_failure(const char *message) {
  fflush(stdout); /* on a terminal, the message comes last */
  fprintf(stderr, "%s: %s\n", program_name, message);
}

void die(const char *format, ...) {
  char message[16384];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  watcher_take_failure(message);
  ranks_fail(message);
  print_failure(message);
  exit(EXIT_FAILURE);
}

void require(sk_status status, const sk_error *error) {
  if (status != SK_OK)
    die("%s", error->message);
}

void print_warning(const char *text) {
  if (ranks_world().rank == 0)
    fprintf(stderr, "%s: warning: %s\n", program_name, text);
}

void print_plan_warnings(const sk_plan *plan) {
  const char *warning;
  for (int index = 0; (warning = sk_plan_warning(plan, index)); index++)
    print_warning(warning);
}

void *allocate(size_t count, size_t size) {
  void *memory = calloc(count, size);
  if (!memory)
    die("out of memory");
  return memory;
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
  watcher_take_failure(""); /* a script must not go on as if no signal had come */
  ranks_finish();
  exit(EXIT_SUCCESS);
}

void print_version(void) {
  puts("sigmakin " SK_VERSION);
}
