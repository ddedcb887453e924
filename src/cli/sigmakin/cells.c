#include "cli/sigmakin/cells.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\v\f"
#define DELIMITERS ",;"

bool cell_next(char **rest, Cell *cell) {
  char *text = *rest + strspn(*rest, BLANKS);
  if (!*text)
    return false;
  const size_t length = strcspn(text, BLANKS DELIMITERS);
  const bool quoted = length >= 2 && text[0] == '"' && text[length - 1] == '"';
  *cell = quoted ? (Cell){text + 1, length - 2} : (Cell){text, length};
  text += length + strspn(text + length, BLANKS);
  *rest = text + (*text && strchr(DELIMITERS, *text));
  return true;
}

bool cell_number(Cell cell, double *number) {
  /* strtod also takes hexadecimal numbers. */
  if (cell.length == 0 || strspn(cell.text, "0123456789+-.eEdD") != cell.length)
    return false;
  char *exponent = cell.text + strspn(cell.text, "0123456789+-."), *end;
  const char letter = *exponent;
  if (letter == 'D' || letter == 'd')
    *exponent = 'e';
  *number = strtod(cell.text, &end);
  *exponent = letter;
  return end == cell.text + cell.length && isfinite(*number);
}

/* Skips cells that hold only a dash, as the index column may in a row of units. */
static bool next_filled_cell(char **rest, Cell *cell) {
  while (cell_next(rest, cell))
    if (cell->length > 1 || (cell->length == 1 && *cell->text != '-'))
      return true;
  return false;
}

static bool is_one_of(Cell cell, const char *const *words) {
  for (; *words; words++)
    if (strlen(*words) == cell.length && strncasecmp(cell.text, *words, cell.length) == 0)
      return true;
  return false;
}

/* Any byte outside ASCII counts as part of a letter. */
static bool is_letter(char byte) {
  return isalpha((unsigned char)byte) || (unsigned char)byte > 0x7f;
}

void line_trim(char *line) {
  size_t length = strlen(line);
  while (length > 0 && strchr(BLANKS DELIMITERS, line[length - 1]))
    length--;
  line[length] = '\0';
}

/* ---- Errors of spreadsheets. Each language has its own, but all are a # and a word in capitals.
 */

bool cell_may_be_error(Cell cell) {
  if (cell.length < 3 || cell.text[0] != '#' || !(is_letter(cell.text[1]) || cell.text[1] == '#'))
    return false;
  for (size_t i = 0; i < cell.length; i++)
    if (islower((unsigned char)cell.text[i]))
      return false;
  return true;
}

/* Most errors have a punctuation mark that the first word of a comment seldom has, as #REF!, #NAME?
 * and #N/A do. */
static bool is_evident_error(Cell cell) {
  static const char *const unmarked[] = {"#NV",           "#YOK", "#HIÁNYZIK", "#NENÍ_K_DISPOZICI",
                                         "#GETTING_DATA", NULL};
  return cell_may_be_error(cell) &&
         (strchr("!?", cell.text[cell.length - 1]) || memchr(cell.text, '/', cell.length) ||
          is_one_of(cell, unmarked));
}

bool line_starts_with_error(char *line, int columns) {
  Cell first, cell;
  if (!next_filled_cell(&line, &first) || !cell_may_be_error(first))
    return false;
  int count = 1;
  for (; cell_next(&line, &cell); count++) {
    double number;
    const bool repeats =
        cell.length == first.length && memcmp(cell.text, first.text, cell.length) == 0;
    if (cell.length == 0 || repeats || cell_number(cell, &number) || is_evident_error(cell))
      continue;
    if (cell.text[0] != '#')
      return false; /* words follow, as in a sentence */
    break;          /* the row has a comment of its own */
  }
  return is_evident_error(first) || count == columns;
}

/* ---- Headings */

/* pandas numbers columns that have no names 0, 1, 2 and so on, which no row of momenta resembles.
 */
static bool numbers_columns(char *line, int columns) {
  int run = 0;
  double last = NAN;
  for (Cell cell; cell_next(&line, &cell);) {
    double number;
    if (!cell_number(cell, &number))
      number = NAN;
    run = number == last + 1 ? run + 1 : 1;
    last = number;
  }
  return run >= columns && last <= columns;
}

bool cell_stands_for_number(Cell cell) {
  static const char *const words[] = {"nan",      "na",   "n/a",  "nat",     "inf",
                                      "infinity", "null", "none", "missing", NULL};
  return is_one_of(cell, words) || strncmp(cell.text, "Err:", strlen("Err:")) == 0;
}

bool line_is_heading(char *line, int columns) {
  if (numbers_columns(line, columns))
    return true;
  Cell cell;
  if (!next_filled_cell(&line, &cell) || !is_letter(cell.text[strspn(cell.text, "\"[(")]) ||
      cell_stands_for_number(cell))
    return false;
  /* A title may hold a number or two, but four in a row are a momentum. */
  int run = 0;
  for (double number; run < 4 && cell_next(&line, &cell);)
    run = cell_number(cell, &number) ? run + 1 : 0;
  return run < 4;
}
