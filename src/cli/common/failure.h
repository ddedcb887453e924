/* How both programs fail: with one message on standard error, and exit status 1. */
#ifndef SIGMAKIN_CLI_COMMON_FAILURE_H
#define SIGMAKIN_CLI_COMMON_FAILURE_H

#include "sigmakin.h"

/* `name` starts every message. `die` first passes its message to `intercept`, which may end the
 * program in another way, for instance by ending all MPI ranks. */
void failure_set_up(const char *name, void (*intercept)(const char *message));
const char *program_name(void);

_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints a message as `die` does, and returns. */
void print_failure(const char *message);

/* Dies with the library's message unless `status` is SK_OK. */
void require(sk_status status, const sk_error *error);

/* Like calloc, but dies if memory runs out. */
void *allocate(size_t count, size_t size);

#endif
