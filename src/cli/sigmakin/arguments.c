#include "cli/sigmakin/arguments.h"

#include <string.h>

const char *flag_value(const CommandArguments *arguments, const char *name) {
  for (int k = arguments->flag_value_count - 1; k >= 0; k--)
    if (strcmp(arguments->flag_values[k].name, name) == 0)
      return arguments->flag_values[k].value;
  return NULL;
}
