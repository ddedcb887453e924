/* The parsed command line that a command of the sigmakin program receives. */
#ifndef SIGMAKIN_CLI_SIGMAKIN_ARGUMENTS_H
#define SIGMAKIN_CLI_SIGMAKIN_ARGUMENTS_H

#include "cli/common/flags.h"

/* One of a command's own flags that takes a value, as typed. */
typedef struct {
  const char *name, *value;
} Setting;

typedef struct {
  const char *file; /* the operand, which names a folder for `export` */
  Setting *settings;
  int setting_count;
  bool json;
  KernelChoice kernel;
} Arguments;

/* The last value of the flag with this long name, or NULL. */
const char *flag_value(const Arguments *arguments, const char *name);

#endif
