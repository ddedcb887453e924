/* The parsed command line that a command of the sigmakin program receives. */
#ifndef SIGMAKIN_CLI_SIGMAKIN_ARGUMENTS_H
#define SIGMAKIN_CLI_SIGMAKIN_ARGUMENTS_H

#include "cli/common/flags.h"

/* One of a command's own flags that takes a value, as typed. */
typedef struct {
  const char *name, *value;
} FlagValue;

typedef struct {
  const char *file; /* the operand, which names a folder for `export` */
  FlagValue *flag_values;
  int flag_value_count;
  bool json;
  KernelChoice kernel;
} CommandArguments;

/* The last value of the flag with this long name, or NULL. */
const char *flag_value(const CommandArguments *arguments, const char *name);

#endif
