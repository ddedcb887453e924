#include "pdf/search_path.h"

#include <stdlib.h>
#include <string.h>

#define DATA_PATH "LHAPDF_DATA_PATH"
#define OLD_PATH "LHAPATH"

static const char *value_of(const char *variable) {
  const char *value = getenv(variable);
  return value ? value : "";
}

bool search_path_next(SearchPath *search) {
  for (;;) {
    while (!search->rest || !*search->rest) {
      if (search->variables == 2)
        return false;
      search->rest = value_of(search->variables++ ? OLD_PATH : DATA_PATH);
    }
    const char *start = search->rest;
    const int length = (int)strcspn(start, ":");
    search->rest += length + (start[length] == ':');
    if (length > 0 && FORMAT(search->folder, "%.*s", length, start))
      return true;
  }
}

SearchPathText search_path_failure(void) {
  const char *data = value_of(DATA_PATH), *old = value_of(OLD_PATH);
  SearchPathText failure = {DATA_PATH " is not set, nor is " OLD_PATH};
  if (*data || *old)
    snprintf(failure.text, sizeof failure.text, "no set in %s%.450s%s%s%.450s",
             *data ? DATA_PATH "=" : "", data, *data && *old ? " or " : "",
             *old ? OLD_PATH "=" : "", old);
  return failure;
}
