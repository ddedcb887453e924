#include "cli/sigmakin/arguments.h"

#include <string.h>

const char *flag_value(const Arguments *arguments, const char *name) {
  for (int k = arguments->setting_count - 1; k >= 0; k--)
    if (strcmp(arguments->settings[k].name, name) == 0)
      return arguments->settings[k].value;
  return NULL;
}
