/* Choosing among the copies of a GPU's library that a machine has. */
#ifndef SIGMAKIN_SYSTEM_LIBRARY_SEARCH_H
#define SIGMAKIN_SYSTEM_LIBRARY_SEARCH_H

#include "sigmakin.h"
#include "system/shared_library.h"

/* Folders, as a shell pattern. With a variable of the environment, the pattern follows its value.
 */
typedef struct {
  const char *variable, *pattern;
} LibraryFolders;

typedef struct {
  const char *description, *package; /* for the message if none is found, or none fits */
  const char *variable;              /* of the environment; if it names a file, no other is tried */
  const char *const *files;          /* ends with NULL */
  const LibraryFolders *folders;     /* ends with a NULL pattern */
  /* NULL, or whether the library that has just filled the table will do. If not, it says why. */
  bool (*fits)(void *table, sk_error *why_not);
} LibrarySearch;

/* Binds the first file that has all the symbols and fits. It asks the loader, then looks in each
 * folder of LD_LIBRARY_PATH, and then in the search's folders. A failure gives the reason for each
 * library that was passed over. */
bool library_search(const LibrarySearch *search, const Symbol *symbols, void *table,
                    sk_error *error);

#endif
