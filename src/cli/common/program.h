/* How both programs end. A failure is one message on standard error and exit status 1. */
#ifndef SIGMAKIN_CLI_COMMON_PROGRAM_H
#define SIGMAKIN_CLI_COMMON_PROGRAM_H

#include "sigmakin.h"

/* Each program defines its own. */
extern const char program_name[];

_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The line that `die` prints. */
void print_failure(const char *message);

/* Dies with the library's message unless `status` is SK_OK. */
void require(sk_status status, const sk_error *error);

/* One line on standard error; the program goes on. */
void print_warning(const char *text);
void print_plan_warnings(const sk_plan *plan);

/* Zeroed memory, or death. */
void *allocate(size_t count, size_t size);

/* The file that a flag names, where - is standard output. Both take NULL. */
const char *output_path(const char *flag);
bool is_standard_output(const char *path);

/* Dies if anything printed so far did not reach standard output. */
void flush_output(void);

/* Flushes standard output and exits with status 0. */
_Noreturn void succeed(void);

void print_version(void);

#endif
