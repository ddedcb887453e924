#include "system/shared_library.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool bind_symbols(void *library, const Symbol *symbols, void *table) {
  if (!library)
    return false;
  for (const Symbol *symbol = symbols; symbol->name; symbol++) {
    void *address = dlsym(library, symbol->name);
    if (!address)
      return false;
    memcpy((char *)table + symbol->offset, &address, sizeof address);
  }
  return true;
}

const char *shared_library_bind(const char *file, const Symbol *symbols, void *table) {
  return bind_symbols(dlopen(file, RTLD_NOW | RTLD_LOCAL), symbols, table) ? NULL : dlerror();
}

bool shared_library_bind_loaded(const char *file, const Symbol *symbols, void *table) {
  return bind_symbols(dlopen(file, RTLD_LAZY | RTLD_NOLOAD), symbols, table);
}

bool shared_library_beside(const char *library, const char *file, Path *path) {
  const char *slash = strrchr(library, '/');
  return slash && path_format(path, "%.*s/%s", (int)(slash - library), library, file) &&
         access(path->text, R_OK) == 0;
}

LibraryFile shared_library_file(const void *function) {
  LibraryFile file = {.loaded_as = ""};
  Dl_info library;
  struct stat status;
  char path[PATH_MAX];
  if (!dladdr(function, &library))
    return file;
  file.loaded_as = library.dli_fname;
  if (realpath(library.dli_fname, path) && stat(path, &status) == 0) {
    snprintf(file.name, sizeof file.name, "%s", strrchr(path, '/') + 1);
    file.bytes = status.st_size;
  }
  return file;
}
