/* A file that the user has asked for, such as an event file. It appears whole or not at all, and is
 * gzipped if its name ends in ".gz". Symbolic links are followed. A device, a pipe or /dev/stdout
 * is written as the data come. */
#ifndef SIGMAKIN_SYSTEM_OUTPUT_H
#define SIGMAKIN_SYSTEM_OUTPUT_H

#include "sigmakin.h"
#include "system/gzip.h"

typedef struct Output Output;

/* Refuses a path that is the same file as one of `inputs`, a NULL-terminated list. */
sk_status output_open(const char *path, const char *const *inputs, Output **output,
                      sk_error *error);
sk_status output_write(Output *output, const void *data, size_t bytes, sk_error *error);

/* A gzipped output also takes text that was compressed elsewhere. */
bool output_is_gzipped(const Output *output);
sk_status output_write_packed(Output *output, const GzipPiece *piece, const void *packed,
                              sk_error *error);

/* The first leaves room at the start of a file that is no pipe, and the second fills it exactly. */
sk_status output_reserve(Output *output, size_t bytes, sk_error *error);
sk_status output_fill_reserved(Output *output, const char *text, sk_error *error);

/* Whether a path names an HDF5 file, which output_open refuses. */
bool output_names_hdf5(const char *path);

/* For such a file. Another library may write to the path of its draft, and output_write_at then
 * fills the places that are left. It cannot be a pipe. */
sk_status output_open_for_library(const char *path, const char *const *inputs, Output **output,
                                  sk_error *error);
const char *output_draft_path(const Output *output);
sk_status output_write_at(Output *output, uint64_t place, const void *data, size_t bytes,
                          sk_error *error);

/* The file that will be made or replaced; NULL for a device or a pipe. */
const char *output_target(const Output *output);

/* Whether two outputs lead to one file or pipe, so that one would replace or garble the other. */
bool output_is_same(const Output *a, const Output *b);

/* With `status` SK_OK, puts the file in place. Else, or if that fails, leaves what was there
 * before. Frees the output, which may be NULL, and returns the first failure. */
sk_status output_close(Output *output, sk_status status, sk_error *error);

#endif
