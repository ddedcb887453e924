#include "sigmakin_rows.h"

#include "program.h"
#include "sigmakin_cells.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIE_IN_ROW(rows, ...) lines_die(&(rows)->lines, (rows)->lines.number, __VA_ARGS__)

enum { MOST_QUOTED_BYTES = 40 };

void rows_open(Rows *rows, const char *path, int legs) {
  *rows = (Rows){.legs = legs, .numbers = allocate(4 * (size_t)legs + 1, sizeof(double))};
  lines_open(&rows->lines, path);
}

void rows_close(Rows *rows) {
  lines_close(&rows->lines);
  free(rows->numbers);
  free(rows->heading);
}

static int expected_columns(const Rows *rows) {
  return rows->columns ? rows->columns : 4 * rows->legs;
}

static _Noreturn void refuse_cell(const Rows *rows, Cell cell, int column) {
  if (cell.length == 0)
    DIE_IN_ROW(rows, "column %d is empty", column);
  const int shown = cell.length < MOST_QUOTED_BYTES ? (int)cell.length : MOST_QUOTED_BYTES;
  if (cell_may_be_error(cell))
    DIE_IN_ROW(rows, "'%.*s' in column %d is a spreadsheet's error, not a number%s", shown,
               cell.text, column, column == 1 ? "; if it is a comment, put a blank after #" : "");
  DIE_IN_ROW(rows, "'%.*s' in column %d is not a finite number%s", shown, cell.text, column,
             column == 1 && isalpha((unsigned char)*cell.text) ? "; start a remark with #" : "");
}

/* The # that starts a comment, or the quote that a spreadsheet has put before it. */
static char *find_comment(char *line) {
  char *mark = line + strcspn(line, "#");
  const bool quoted =
      *mark && mark > line && mark[-1] == '"' && (mark == line + 1 || strchr(" \t,;", mark[-2]));
  return mark - quoted;
}

/* Takes a heading above the first row, or that heading again, as files get concatenated. */
static bool take_heading(Rows *rows, char *line) {
  if (rows->columns)
    return rows->heading && strcmp(line, rows->heading) == 0;
  if (!line_is_heading(line, 4 * rows->legs))
    return false;
  free(rows->heading);
  rows->heading = strcpy(allocate(strlen(line) + 1, 1), line);
  return true;
}

/* Returns the count of numbers in the line, and keeps as many as a row can have. */
static int read_numbers(Rows *rows, char *line) {
  int count = 0;
  for (Cell cell; cell_next(&line, &cell); count++) {
    double number;
    if (!cell_number(cell, &number))
      refuse_cell(rows, cell, count + 1);
    if (count <= 4 * rows->legs)
      rows->numbers[count] = number;
  }
  return count;
}

/* Whether a row with one number too many has it in front, as pandas and R write their index. Then
 * the second is an energy, where it else would be px. */
static bool starts_with_index(const double *numbers) {
  const double *p = numbers + 1;
  return numbers[0] >= 0 && numbers[0] == floor(numbers[0]) && p[0] > 0 &&
         p[0] >= fmax(fabs(p[1]), fmax(fabs(p[2]), fabs(p[3]))) * 0.999;
}

static _Noreturn void refuse_count(const Rows *rows, const char *line, int count) {
  const int expected = expected_columns(rows);
  DIE_IN_ROW(rows, "expected %d numbers (%sE px py pz of %d particles), found %d%s", expected,
             expected > 4 * rows->legs ? "an index, and " : "", rows->legs, count,
             count > expected && strchr(line, ',')
                 ? "; a comma separates numbers, so write 1234.5, not 1234,5 or 1,234.5"
                 : "");
}

/* Returns false for a line that is no row. */
static bool read_row(Rows *rows, char *line) {
  char *comment = find_comment(line), *rest = comment;
  Cell word = {comment, 0};
  cell_next(&rest, &word);
  if (line_starts_with_error(line, expected_columns(rows)))
    refuse_cell(rows, word, 1);
  const char mark = *comment;
  *comment = '\0';
  line_trim(line);
  if (!*line || take_heading(rows, line))
    return false;
  const int count = read_numbers(rows, line);
  if (!rows->columns && count == 4 * rows->legs + 1 && starts_with_index(rows->numbers))
    rows->columns = count;
  rows->columns = expected_columns(rows);
  if (count == rows->columns)
    return true;
  *comment = mark;
  if (count < rows->columns && cell_may_be_error(word))
    refuse_cell(rows, word, count + 1);
  *comment = '\0';
  refuse_count(rows, line, count);
}

bool rows_next(Rows *rows, double *momenta) {
  const int width = 4 * rows->legs;
  for (char *line; (line = lines_next(&rows->lines));)
    if (read_row(rows, line)) {
      memcpy(momenta, rows->numbers + rows->columns - width, (size_t)width * sizeof *momenta);
      return true;
    }
  return false;
}
