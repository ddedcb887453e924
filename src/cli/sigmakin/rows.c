#include "cli/sigmakin/rows.h"

#include "cli/common/program.h"
#include "cli/sigmakin/cells.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DIE_IN_ROW(rows, ...) lines_die(&(rows)->lines, (rows)->lines.number, __VA_ARGS__)

enum { MOST_QUOTED_BYTES = 40 };

void rows_open(Rows *rows, const char *path, int legs) {
  *rows = (Rows){.legs = legs};
  lines_open(&rows->lines, path);
}

void rows_close(Rows *rows) {
  lines_close(&rows->lines);
  free(rows->columns.places);
  free(rows->heading);
}

static int expected_columns(const Rows *rows) {
  return rows->columns.count ? rows->columns.count : 4 * rows->legs;
}

static _Noreturn void refuse_cell(const Rows *rows, Cell cell, int column) {
  if (cell.length == 0)
    DIE_IN_ROW(rows, "column %d is empty", column);
  const int shown = cell.length < MOST_QUOTED_BYTES ? (int)cell.length : MOST_QUOTED_BYTES;
  if (cell_may_be_error(cell))
    DIE_IN_ROW(rows, "'%.*s' in column %d is a spreadsheet's error, not a number%s", shown,
               cell.text, column, column == 1 ? "; if it is a comment, put a blank after #" : "");
  const bool is_remark =
      column == 1 && isalpha((unsigned char)*cell.text) && !cell_stands_for_number(cell);
  DIE_IN_ROW(rows, "'%.*s' in column %d is not a finite number%s", shown, cell.text, column,
             is_remark ? "; start a remark with #" : "");
}

/* The # that starts a comment, or the quote that a spreadsheet has put before it. */
static char *find_comment(char *line) {
  char *mark = line + strcspn(line, "#");
  const bool quoted =
      *mark && mark > line && mark[-1] == '"' && (mark == line + 1 || strchr(" \t,;", mark[-2]));
  return mark - quoted;
}

/* Accepts a heading above the first row, and repeats of it further down, as concatenated files
 * have. */
static bool take_heading(Rows *rows, char *line) {
  if (rows->has_row)
    return rows->heading && strcmp(line, rows->heading) == 0;
  if (!line_is_heading(line, 4 * rows->legs))
    return false;
  free(rows->heading);
  const size_t bytes = strlen(line) + 1;
  rows->heading = memcpy(allocate(bytes, 1), line, bytes);
  columns_read_names(&rows->columns, line, rows->legs);
  return true;
}

/* Returns the count of cells in the line. */
static int read_cells(const Rows *rows, char *line, double *momenta) {
  int count = 0;
  for (Cell cell; cell_next(&line, &cell); count++) {
    const bool is_surplus = count >= rows->columns.count;
    if (!is_surplus && rows->columns.places[count] == UNUSED_COLUMN)
      continue;
    double surplus;
    if (!cell_number(cell, is_surplus ? &surplus : &momenta[rows->columns.places[count]]))
      refuse_cell(rows, cell, count + 1);
  }
  return count;
}

static _Noreturn void refuse_count(const Rows *rows, const char *line, int count) {
  const int expected = rows->columns.count;
  const char *hint = count > expected && strchr(line, ',')
                         ? "; a comma separates numbers, so write 1234.5, not 1234,5 or 1,234.5"
                         : "";
  if (expected > 4 * rows->legs)
    DIE_IN_ROW(rows, "expected %d columns as above, found %d%s", expected, count, hint);
  DIE_IN_ROW(rows, "expected %d numbers (E px py pz of %d particles), found %d%s", expected,
             rows->legs, count, hint);
}

/* Returns false for a line that is no row. */
static bool read_row(Rows *rows, char *line, double *momenta) {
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
  if (!rows->has_row)
    columns_fit_row(&rows->columns, line, rows->legs);
  rows->has_row = true;
  const int count = read_cells(rows, line, momenta);
  if (count == rows->columns.count)
    return true;
  *comment = mark;
  if (count < rows->columns.count && cell_may_be_error(word))
    refuse_cell(rows, word, count + 1);
  *comment = '\0';
  refuse_count(rows, line, count);
}

bool rows_next(Rows *rows, double *momenta) {
  for (char *line; (line = lines_next(&rows->lines));)
    if (read_row(rows, line, momenta))
      return true;
  return false;
}
