#include "options/table.h"

#include <limits.h>

const OptionRow option_rows[] = {
#define OPTION(identifier, ...) {.id = OPTION_##identifier, .name = __VA_ARGS__},
#define VARIANT OPTION
#include "options/rows.h"
};

const int option_row_count = sizeof option_rows / sizeof *option_rows;
