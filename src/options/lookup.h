/* Finds rows in the table of options. Where a variant replaces a row, a scope sees only that. */
#ifndef SIGMAKIN_OPTIONS_LOOKUP_H
#define SIGMAKIN_OPTIONS_LOOKUP_H

#include "options/table.h"

#include <stddef.h>

/* Both return NULL if the scope does not take the option. The name is the first `length` bytes. */
const OptionRow *option_named(OptionScope scope, const char *name, size_t length);
const OptionRow *option_row(OptionScope scope, OptionId id);

/* Returns the scope's first row if `row` is NULL, and else its next one. NULL follows the last. */
const OptionRow *option_after(OptionScope scope, const OptionRow *row);

// NOLINTBEGIN(bugprone-macro-parentheses): row is a name that is declared
#define FOR_EACH_OPTION(row, scope)                                                                \
  for (const OptionRow *row = option_after(scope, NULL); row; row = option_after(scope, row))
// NOLINTEND(bugprone-macro-parentheses)

const char *option_name(OptionId id);

#endif
