/* What both programs share: their start and end, their warnings, and standard output. */
#ifndef SIGMAKIN_CLI_COMMON_PROGRAM_H
#define SIGMAKIN_CLI_COMMON_PROGRAM_H

#include "cli/common/failure.h"

/* The first call in main. `name` starts every message. */
void program_start(const char *name);

/* Rank 0 prints each warning as one line on standard error, and the program goes on. */
void print_warning(const char *text);
void print_plan_warnings(const sk_plan *plan);

/* The file that a flag's value names, where "-" means standard output. Both functions accept NULL.
 */
const char *output_path(const char *flag);
bool is_standard_output(const char *path);

/* Dies if anything printed so far did not reach standard output. */
void flush_output(void);

/* Flushes standard output and exits with status 0. */
_Noreturn void succeed(void);

void print_version(void);

#endif
