/* A recursive descent over
 *
 *   list    = "[" sum {"," sum} "]" | "[" sum "for" name "in" list "]" | "range(" sums ")"
 *           | "list(" list ")" | "(" sum {"," sum} ")"
 *   sum     = product {("+" | "-") product}
 *   product = power {("*" | "/") power}
 *   power   = ("+" | "-") power | atom ["**" power]
 *   atom    = number | name | "(" sum ")"
 *
 * A fault makes the value NaN. */
#include "support/numbers.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_DEPTH = 32, MOST_FORMULA_BYTES = 256 };

typedef struct {
  const char *at;
  const char *name; /* of the variable of a "for", or NULL */
  size_t name_length;
  double value; /* of that variable */
  int depth;
} Reader;

static bool take(Reader *reader, const char *token) {
  reader->at += strspn(reader->at, " ");
  const bool found = strncasecmp(reader->at, token, strlen(token)) == 0;
  reader->at += found ? strlen(token) : 0;
  return found;
}

static size_t name_length(const char *text) {
  size_t length = 0;
  while (isalnum((unsigned char)text[length]) || text[length] == '_')
    length++;
  return length;
}

/* Fortran writes the exponent with a d, and MadGraph has k and M for thousands and millions. */
static double read_literal(Reader *reader) {
  char digits[64], *end;
  snprintf(digits, sizeof digits, "%.*s", (int)strspn(reader->at, "0123456789.eEdD+-"), reader->at);
  for (char *c = digits; (c = strpbrk(c, "dD"));)
    *c = 'e';
  const double number = strtod(digits, &end);
  if (end == digits)
    return NAN;
  reader->at += end - digits;
  const double unit = tolower((unsigned char)*reader->at) == 'k' ? 1e3
                      : *reader->at == 'M'                       ? 1e6
                                                                 : 1;
  reader->at += unit > 1;
  return number * unit;
}

static double read_sum(Reader *reader);

static double read_atom(Reader *reader) {
  if (take(reader, "(")) {
    const double value = read_sum(reader);
    return take(reader, ")") ? value : NAN;
  }
  if (reader->name && name_length(reader->at) == reader->name_length &&
      strncmp(reader->at, reader->name, reader->name_length) == 0) {
    reader->at += reader->name_length;
    return reader->value;
  }
  return read_literal(reader);
}

static double read_power(Reader *reader) {
  if (reader->depth == MOST_DEPTH)
    return NAN;
  reader->depth++;
  double value;
  if (take(reader, "-")) {
    value = -read_power(reader);
  } else if (take(reader, "+")) {
    value = read_power(reader);
  } else {
    value = read_atom(reader);
    if (take(reader, "**")) {
      const double exponent = read_power(reader);
      value = isnan(value) || isnan(exponent) ? NAN : pow(value, exponent);
    }
  }
  reader->depth--;
  return value;
}

static double read_product(Reader *reader) {
  double value = read_power(reader);
  for (;;)
    if (take(reader, "*"))
      value *= read_power(reader);
    else if (take(reader, "/"))
      value /= read_power(reader);
    else
      return value;
}

static double read_sum(Reader *reader) {
  double value = read_product(reader);
  for (;;)
    if (take(reader, "+"))
      value += read_product(reader);
    else if (take(reader, "-"))
      value -= read_product(reader);
    else
      return value;
}

bool number_read(const char *text, double *number) {
  Reader reader = {.at = text};
  *number = read_sum(&reader);
  return isfinite(*number) && !*reader.at;
}

/* ---- Lists */

static bool add_value(Arena *arena, Scan *scan, double value) {
  PUSH(arena, scan->values, value);
  return isfinite(value) && scan->values.count <= MOST_SCAN_POINTS;
}

static bool read_sums(Arena *arena, Reader *reader, const char *closing, Scan *scan) {
  while (!take(reader, closing)) {
    if (!add_value(arena, scan, read_sum(reader)))
      return false;
    if (!take(reader, ","))
      return take(reader, closing);
  }
  return true;
}

static bool read_range(Arena *arena, Reader *reader, Scan *scan) {
  Scan bounds = {0};
  if (!take(reader, "(") || !read_sums(arena, reader, ")", &bounds))
    return false;
  const int count = bounds.values.count;
  const double *given = bounds.values.at;
  for (int k = 0; k < count; k++)
    if (given[k] != floor(given[k]))
      return false;
  if (count < 1 || count > 3 || (count == 3 && given[2] == 0))
    return false;
  const double first = count > 1 ? given[0] : 0, step = count == 3 ? given[2] : 1;
  for (int k = 0; (given[count > 1] - (first + k * step)) * step > 0; k++)
    if (!add_value(arena, scan, first + k * step))
      return false;
  return true;
}

static bool read_list(Arena *arena, Reader *reader, Scan *scan);

/* The reader is at the formula, which ends at `keyword`, the " for ". */
static bool read_comprehension(Arena *arena, Reader *reader, const char *keyword, Scan *scan) {
  Reader formula = *reader;
  reader->at = keyword;
  take(reader, "for");
  formula.name = reader->at + strspn(reader->at, " ");
  formula.name_length = name_length(formula.name);
  reader->at = formula.name + formula.name_length;
  Scan inputs = {0};
  if (!formula.name_length || keyword - formula.at > MOST_FORMULA_BYTES || !take(reader, "in") ||
      !read_list(arena, reader, &inputs))
    return false;
  for (int k = 0; k < inputs.values.count; k++) {
    Reader copy = formula;
    copy.value = inputs.values.at[k];
    if (!add_value(arena, scan, read_sum(&copy)) || !take(&copy, "for ") || copy.at > formula.name)
      return false;
  }
  return take(reader, "]");
}

static bool read_list(Arena *arena, Reader *reader, Scan *scan) {
  if (++reader->depth >= MOST_DEPTH)
    return false;
  if (take(reader, "range") || take(reader, "xrange"))
    return read_range(arena, reader, scan);
  if (take(reader, "list"))
    return take(reader, "(") && read_list(arena, reader, scan) && take(reader, ")");
  if (take(reader, "("))
    return read_sums(arena, reader, ")", scan);
  if (!take(reader, "["))
    return false;
  const char *keyword = strcasestr(reader->at, " for ");
  return keyword ? read_comprehension(arena, reader, keyword, scan)
                 : read_sums(arena, reader, "]", scan);
}

bool is_scan(const char *text) {
  return strncasecmp(text, "scan", 4) == 0 && text[4 + strspn(text + 4, "0123456789 ")] == ':';
}

bool scan_read(Arena *arena, const char *text, Scan *scan) {
  const size_t digits = is_scan(text) ? strspn(text + 4, "0123456789") : 0;
  if (!is_scan(text) || digits > 6)
    return false;
  *scan = (Scan){.group = digits ? (int)strtol(text + 4, NULL, 10) : -1};
  Reader reader = {.at = strchr(text, ':') + 1};
  return read_list(arena, &reader, scan) && scan->values.count > 0 &&
         !reader.at[strspn(reader.at, " ")];
}
