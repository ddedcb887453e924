#include "cli/sigmakin/lines.h"

#include "cli/common/program.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINE_MIB = 1, MOST_LINE_BYTES = MOST_LINE_MIB << 20 };

void lines_open(Lines *lines, const char *path) {
  const bool standard_input = strcmp(path, "-") == 0;
  *lines = (Lines){.descriptor = standard_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC),
                   .name = standard_input ? "standard input" : path};
  sk_error error;
  /* A terminal is read directly, because zlib waits until its buffer is full, while someone who
   * types a row waits for its value. */
  if (lines->descriptor < 0 || !isatty(lines->descriptor))
    require(input_file_adopt(&lines->file, "", lines->name, lines->descriptor, &error), &error);
  lines->text = allocate(MOST_LINE_BYTES + 1, 1);
}

void lines_close(Lines *lines) {
  if (lines_are_typed(lines))
    close(lines->descriptor);
  else
    input_file_close(&lines->file);
  free(lines->text);
}

void lines_die(const Lines *lines, uint64_t line, const char *format, ...) {
  sk_error cause;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause.message, sizeof cause.message, format, arguments);
  va_end(arguments);
  die("%s, line %" PRIu64 ": %s", lines->name, line, cause.message);
}

static int next_typed_byte(const Lines *lines) {
  unsigned char byte;
  const ssize_t count = read(lines->descriptor, &byte, 1);
  if (count < 0)
    die("cannot read %s: %s", lines->name, strerror(errno));
  return count ? byte : EOF;
}

static int next_byte(const Lines *lines) {
  if (lines_are_typed(lines))
    return next_typed_byte(lines);
  const int byte = input_file_byte(&lines->file);
  if (byte >= 0)
    return byte;
  sk_error error;
  require(input_file_check(&lines->file, &error), &error);
  return EOF;
}

/* gzgets would not end a line at a lone CR, and would hide a zero byte. */
char *lines_next(Lines *lines) {
  lines->number++;
  int c = next_byte(lines);
  if (c == '\n' && lines->after_return)
    c = next_byte(lines);
  size_t length = 0;
  for (; c != EOF && c != '\n' && c != '\r'; c = next_byte(lines)) {
    if (iscntrl(c) && !isspace(c))
      lines_die(lines, lines->number, "byte 0x%02x is not text; save the file as ASCII or UTF-8",
                c);
    if (length == MOST_LINE_BYTES)
      lines_die(lines, lines->number, "the line is longer than %d MiB", MOST_LINE_MIB);
    lines->text[length++] = (char)c;
  }
  lines->after_return = c == '\r';
  lines->text[length] = '\0';
  if (c == EOF && length == 0)
    return NULL;
  return skip_byte_order_mark(lines->text); /* on any line, as files get concatenated */
}
