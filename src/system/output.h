/* A file that the user has asked for, such as an event file. It appears whole or not at all, and is
 * gzipped if its name ends in ".gz". Symbolic links are followed. A device, a pipe or /dev/stdout
 * is written as the data come. */
#ifndef SIGMAKIN_SYSTEM_OUTPUT_H
#define SIGMAKIN_SYSTEM_OUTPUT_H

#include "sigmakin.h"

typedef struct Output Output;

/* Refuses a path that is the same file as one of `inputs`, a NULL-terminated list. */
sk_status output_open(const char *path, const char *const *inputs, Output **output,
                      sk_error *error);
sk_status output_write(Output *output, const void *data, size_t bytes, sk_error *error);

/* The file that will be made or replaced; NULL for a device or a pipe. */
const char *output_target(const Output *output);

/* Whether two outputs lead to one file or pipe, so that one would replace or garble the other. */
bool output_is_same(const Output *a, const Output *b);

/* With `status` SK_OK, puts the file in place. Else, or if that fails, leaves what was there
 * before. Frees the output, which may be NULL, and returns the first failure. */
sk_status output_close(Output *output, sk_status status, sk_error *error);

#endif
