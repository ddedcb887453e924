/* Finds a GPU maker's library, such as NVRTC, of which a machine may have several versions. */
#ifndef SIGMAKIN_SYSTEM_LIBRARY_SEARCH_H
#define SIGMAKIN_SYSTEM_LIBRARY_SEARCH_H

#include "sigmakin.h"
#include "system/shared_library.h"

/* Folders to search, as a shell pattern. If `variable` is not NULL, the pattern is appended to the
 * value of that environment variable. */
typedef struct {
  const char *variable, *pattern;
} LibraryFolders;

typedef struct {
  const char *description, *package; /* for the message if none is found, or none fits */
  const char *variable;              /* an environment variable that names the only file to try */
  const char *const *files;          /* ends with NULL */
  const LibraryFolders *folders;     /* ends with a NULL pattern */
  /* An optional test of the library that has just filled the table, such as of its version. */
  bool (*fits)(void *table, sk_error *why_not);
} LibrarySearch;

/* Binds the first file that has all the symbols and fits. It asks the loader, then looks in each
 * folder of LD_LIBRARY_PATH, and then in the search's folders. A failure gives the reason for each
 * library that was passed over. */
bool library_search(const LibrarySearch *search, const Symbol *symbols, void *table,
                    sk_error *error);

#endif
