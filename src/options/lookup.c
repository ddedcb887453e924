#include "options/lookup.h"

#include <string.h>

/* A variant stands below the row that it replaces, so the search starts at the end. */
const OptionRow *option_named(OptionScope scope, const char *name, size_t length) {
  for (int k = option_row_count - 1; k >= 0; k--) {
    const OptionRow *row = &option_rows[k];
    if (row->scopes & scope && strncmp(row->name, name, length) == 0 && !row->name[length])
      return row;
  }
  return NULL;
}

const char *option_name(OptionId id) {
  const OptionRow *row = option_rows;
  while (row->id != id)
    row++;
  return row->name;
}

const OptionRow *option_row(OptionScope scope, OptionId id) {
  const char *name = option_name(id);
  return option_named(scope, name, strlen(name));
}

const OptionRow *option_after(OptionScope scope, const OptionRow *row) {
  for (row = row ? row + 1 : option_rows; row < option_rows + option_row_count; row++)
    if (row->scopes & scope && option_named(scope, row->name, strlen(row->name)) == row)
      return row;
  return NULL;
}
