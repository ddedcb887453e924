/* Libraries that are loaded at run time, so that building and running need none of them. */
#ifndef SIGMAKIN_BACKEND_SHARED_LIBRARY_H
#define SIGMAKIN_BACKEND_SHARED_LIBRARY_H

#include <stddef.h>

/* A function, and where its address goes in a table of entry points. */
typedef struct {
  const char *name;
  size_t offset;
} Symbol;

/* Fills `table` from a library, which then stays loaded: GPU libraries do not survive unloading.
 * `symbols` ends with a NULL name. Returns NULL or, on failure, the loader's message. */
const char *shared_library_bind(const char *file, const Symbol *symbols, void *table);

#endif
