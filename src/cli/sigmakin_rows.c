#include "sigmakin_rows.h"

#include "program.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\v\f"
#define DELIMITERS ",;"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

void rows_open(Rows *rows, const char *path) {
  const bool standard_input = strcmp(path, "-") == 0;
  rows->file = standard_input ? stdin : fopen(path, "r");
  rows->name = standard_input ? "standard input" : path;
  rows->line = 0;
  if (!rows->file)
    die("cannot open %s: %s", path, strerror(errno));
}

void rows_close(Rows *rows) {
  fclose(rows->file);
}

void rows_die(const Rows *rows, uint64_t line, const char *format, ...) {
  sk_error cause;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause.message, sizeof cause.message, format, arguments);
  va_end(arguments);
  die("%s, line %" PRIu64 ": %s", rows->name, line, cause.message);
}

/* Reads a line without its comment. Not getline, which knows no lone CR and has no bound. */
static bool read_line(Rows *rows) {
  rows->line++;
  size_t length = 0;
  bool in_comment = false;
  int c;
  while ((c = getc_unlocked(rows->file)) != EOF && c != '\n' && c != '\r') {
    if (iscntrl(c) && !isspace(c))
      rows_die(rows, rows->line, "byte 0x%02x is not text; save the file as ASCII or UTF-8", c);
    in_comment = in_comment || c == '#';
    if (in_comment)
      continue;
    if (length == MAX_ROW_BYTES)
      rows_die(rows, rows->line, "the row is longer than %d bytes", MAX_ROW_BYTES);
    rows->text[length++] = (char)c;
  }
  if (c == '\r' && (c = getc_unlocked(rows->file)) != '\n')
    ungetc(c, rows->file);
  if (ferror(rows->file))
    die("cannot read %s: %s", rows->name, strerror(errno));
  rows->text[length] = '\0';
  return c != EOF || length > 0;
}

/* A decimal number with an E or a Fortran D exponent, perhaps in a CSV writer's quotes. */
static double parse_number(const Rows *rows, char *field, size_t length, int column) {
  const bool quoted = length > 2 && field[0] == '"' && field[length - 1] == '"';
  char *start = field + quoted, *end = field + length - quoted, *parsed;
  const char *plain_end = start + strspn(start, "0123456789+-.eEdD"); /* strtod also takes hex */
  char *exponent = start + strspn(start, "0123456789+-.");
  const char letter = *exponent;
  if (toupper((unsigned char)letter) == 'D')
    *exponent = 'e';
  const double number = strtod(start, &parsed);
  *exponent = letter;
  if (parsed != end || plain_end != end || !isfinite(number))
    rows_die(rows, rows->line, "'%.*s' in column %d is not a finite number%s",
             length < 40 ? (int)length : 40, field, column,
             column == 1 && isalpha((unsigned char)*start) ? "; start a heading with #" : "");
  return number;
}

/* Returns the count of numbers in `text`, and stores the first `capacity`. */
static int parse_row(const Rows *rows, char *text, double *numbers, int capacity) {
  int count = 0;
  /* Spreadsheets pad short rows with delimiters, so those at the end are not empty columns. */
  while (text[strspn(text, BLANKS DELIMITERS)] != '\0') {
    text += strspn(text, BLANKS);
    const size_t length = strcspn(text, BLANKS DELIMITERS);
    if (length == 0)
      rows_die(rows, rows->line, "column %d is empty", count + 1);
    const double number = parse_number(rows, text, length, count + 1);
    if (count < capacity)
      numbers[count] = number;
    count++;
    text += length;
    text += strspn(text, BLANKS);
    text += strspn(text, DELIMITERS) > 0;
  }
  return count;
}

bool rows_next(Rows *rows, int legs, double *momenta) {
  const int expected = 4 * legs;
  while (read_line(rows)) {
    char *text = rows->text;
    /* On any line, as files get concatenated. */
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
      text += strlen(BYTE_ORDER_MARK);
    const int count = parse_row(rows, text, momenta, expected);
    if (count == expected)
      return true;
    if (count > 0)
      rows_die(rows, rows->line, "expected %d numbers (E px py pz of %d particles), found %d%s",
               expected, legs, count,
               count > expected && strchr(text, ',')
                   ? "; a comma separates numbers, so write 1234.5, not 1234,5 or 1,234.5"
                   : "");
  }
  return false;
}
