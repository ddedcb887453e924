#include "cli/sigmakin/columns.h"

#include "cli/common/program.h"
#include "cli/sigmakin/cells.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { NO_COMPONENT = -1, NO_NUMBER = -1 };

typedef struct {
  int component; /* 0 for E, and then px, py and pz */
  long number;   /* of the particle */
} ColumnName;

/* In "e_px" and "px_e", the e is the particle, so the names of the momenta come first. */
static int component_of(const char *word, size_t length, int so_far) {
  static const char *const words[] = {"e", "px", "py", "pz", "energy"};
  for (int k = 0; k < 5 && so_far <= 0; k++)
    if (strlen(words[k]) == length && strncasecmp(word, words[k], length) == 0)
      return k % 4;
  return so_far;
}

static ColumnName read_name(Cell cell) {
  ColumnName name = {NO_COMPONENT, NO_NUMBER};
  for (size_t at = 0, length; at < cell.length; at += length ? length : 1) {
    const char *word = cell.text + at;
    if ((length = strspn(word, "0123456789")) > 0) {
      if (name.number == NO_NUMBER)
        name.number = strtol(word, NULL, 10);
      continue;
    }
    while (isalpha((unsigned char)word[length]))
      length++;
    name.component = component_of(word, length, name.component);
  }
  return name;
}

/* Assigns the columns of one component, such as px, to the legs. They go by the numbers in their
 * names if those all differ, and else from left to right. Returns false unless there is one column
 * for each leg. */
static bool place_component(const ColumnName *names, int count, int component, int legs,
                            int *places) {
  int *own = allocate((size_t)count, sizeof *own), found = 0;
  for (int column = 0; column < count; column++)
    if (names[column].component == component)
      own[found++] = column;
  bool numbered = found == legs;
  for (int i = 0; i < found && numbered; i++)
    for (int j = 0; j <= i; j++)
      numbered &= names[own[i]].number != (j < i ? names[own[j]].number : NO_NUMBER);
  for (int i = 0; i < found; i++) {
    int leg = numbered ? 0 : i;
    for (int j = 0; j < found && numbered; j++)
      leg += names[own[j]].number < names[own[i]].number;
    places[own[i]] = 4 * leg + component;
  }
  free(own);
  return found == legs;
}

static int count_cells(char *line) {
  int count = 0;
  for (Cell cell; cell_next(&line, &cell);)
    count++;
  return count;
}

/* The places are all UNUSED_COLUMN. */
static ColumnMap make_columns(int count) {
  const ColumnMap columns = {count, allocate((size_t)count, sizeof(int))};
  for (int column = 0; column < count; column++)
    columns.places[column] = UNUSED_COLUMN;
  return columns;
}

/* Where something else separates the names, a space is part of one, as in "Unnamed: 0". */
static void join_words(char *heading) {
  if (strpbrk(heading, ",;\t"))
    for (char *space = heading; (space = strchr(space, ' '));)
      *space = '_';
}

void columns_read_names(ColumnMap *columns, char *heading, int legs) {
  join_words(heading);
  ColumnName *names = allocate((size_t)count_cells(heading), sizeof *names);
  int count = 0;
  for (Cell cell; cell_next(&heading, &cell);)
    if (*cell.text != '[' && *cell.text != '(') /* else it is the last name's unit */
      names[count++] = read_name(cell);
  if (count >= 4 * legs) {
    ColumnMap named = make_columns(count);
    bool complete = true;
    for (int component = 0; component < 4; component++)
      complete &= place_component(names, count, component, legs, named.places);
    free(complete ? columns->places : named.places);
    if (complete)
      *columns = named;
  }
  free(names);
}

/* Whether the extra cell of a row is an index in front, as pandas and R write one. Without column
 * names, the sign of an index is that the second cell looks like an energy and not like px. */
static bool starts_with_index(char *row, bool is_named) {
  double x[5];
  for (int k = 0; k < (is_named ? 1 : 5); k++) {
    Cell cell;
    if (!cell_next(&row, &cell) || !cell_number(cell, &x[k]))
      return false;
  }
  return x[0] >= 0 && x[0] == floor(x[0]) &&
         (is_named || (x[1] > 0 && x[1] >= 0.999 * fmax(fabs(x[2]), fmax(fabs(x[3]), fabs(x[4])))));
}

void columns_fit_row(ColumnMap *columns, char *row, int legs) {
  const bool is_named = columns->count > 0;
  const int width = is_named ? columns->count : 4 * legs;
  const int index = count_cells(row) == width + 1 && starts_with_index(row, is_named);
  const ColumnMap fitted = make_columns(index + width);
  for (int column = 0; column < width; column++)
    fitted.places[index + column] = is_named ? columns->places[column] : column;
  free(columns->places);
  *columns = fitted;
}
