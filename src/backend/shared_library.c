#include "backend/shared_library.h"

#include <dlfcn.h>
#include <string.h>

const char *shared_library_bind(const char *file, const Symbol *symbols, void *table) {
  void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return dlerror();
  for (const Symbol *symbol = symbols; symbol->name; symbol++) {
    void *address = dlsym(library, symbol->name);
    if (!address)
      return dlerror();
    memcpy((char *)table + symbol->offset, &address, sizeof address);
  }
  return NULL;
}
