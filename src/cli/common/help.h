/* The part of --help that comes from the table of options. */
#ifndef SIGMAKIN_CLI_COMMON_HELP_H
#define SIGMAKIN_CLI_COMMON_HELP_H

#include "options/table.h"

/* Lists the flags that the command takes, each with the choices and the default that it has there.
 */
void print_flags(OptionScope command);

#endif
