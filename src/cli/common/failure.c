#include "cli/common/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const char *own_name;
static void (*intercept_failure)(const char *message);

void failure_set_up(const char *name, void (*intercept)(const char *message)) {
  own_name = name;
  intercept_failure = intercept;
}

const char *program_name(void) {
  return own_name;
}

void print_failure(const char *message) {
  fflush(stdout); /* so that the message comes last on a terminal */
  fprintf(stderr, "%s: %s\n", own_name, message);
}

void die(const char *format, ...) {
  char message[16384];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  intercept_failure(message);
  print_failure(message);
  exit(EXIT_FAILURE);
}

void require(sk_status status, const sk_error *error) {
  if (status != SK_OK)
    die("%s", error->message);
}

void *allocate(size_t count, size_t size) {
  void *memory = calloc(count, size);
  if (!memory)
    die("out of memory");
  return memory;
}
