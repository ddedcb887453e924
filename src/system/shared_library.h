/* Libraries that are loaded at run time, so that building and running need none of them. */
#ifndef SIGMAKIN_SYSTEM_SHARED_LIBRARY_H
#define SIGMAKIN_SYSTEM_SHARED_LIBRARY_H

#include "system/files.h"

/* A function, and where its address goes in a table of entry points. */
typedef struct {
  const char *name;
  size_t offset;
} Symbol;

/* Fills `table` from a library, which then stays loaded: GPU libraries do not survive unloading.
 * `symbols` ends with a NULL name. Returns NULL or, on failure, the loader's message. */
const char *shared_library_bind(const char *file, const Symbol *symbols, void *table);

/* The same, but only if the library is already loaded. Its dependencies are searched too. */
bool shared_library_bind_loaded(const char *file, const Symbol *symbols, void *table);

/* Whether `file` is in the folder of the path `library`. If so, `path` leads to it. */
bool shared_library_beside(const char *library, const char *file, Path *path);

/* The file that a function was loaded from. A field that cannot be determined is empty or 0. */
typedef struct {
  const char *loaded_as;
  char name[96]; /* after symbolic links are followed, so it shows the full version */
  long long bytes;
} LibraryFile;

LibraryFile shared_library_file(const void *function);

#endif
