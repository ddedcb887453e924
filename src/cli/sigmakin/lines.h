/* The lines of a text file, which may be gzipped. Any fault is fatal and names file and line. */
#ifndef SIGMAKIN_CLI_SIGMAKIN_LINES_H
#define SIGMAKIN_CLI_SIGMAKIN_LINES_H

#include "support/input_file.h"

typedef struct {
  InputFile file;   /* not open for a terminal */
  int descriptor;   /* of the file or the terminal */
  const char *name; /* for messages */
  uint64_t number;  /* of the last line read, from 1 */
  bool after_return;
  char *text;
} Lines;

/* The path "-" is standard input. */
void lines_open(Lines *lines, const char *path);
void lines_close(Lines *lines);

static inline bool lines_are_typed(const Lines *lines) {
  return !lines->file.stream;
}

/* The next line without its end, which lasts until the next call. NULL after the last. */
char *lines_next(Lines *lines);

_Noreturn void lines_die(const Lines *lines, uint64_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
