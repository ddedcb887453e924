#include "system/library_search.h"

#include "support/error.h"
#include "system/files.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  const LibrarySearch *search;
  const Symbol *symbols;
  void *table;
  char reasons[1024]; /* why the libraries so far do not fit */
} Attempts;

/* One library usually has several names, and its reason is given once. */
static void add_reason(Attempts *attempts, const char *reason) {
  const size_t length = strlen(attempts->reasons);
  if (!strstr(attempts->reasons, reason))
    snprintf(attempts->reasons + length, sizeof attempts->reasons - length, "%s%.500s",
             length ? "; " : "", reason);
}

static bool fits(Attempts *attempts) {
  sk_error why_not;
  if (!attempts->search->fits || attempts->search->fits(attempts->table, &why_not))
    return true;
  add_reason(attempts, why_not.message);
  return false;
}

static bool try_folder(Attempts *attempts, const char *folder, size_t length) {
  for (const char *const *file = attempts->search->files; *file; file++) {
    Path path;
    if (!path_format(&path, "%.*s/%s", (int)length, folder, *file) || access(path.text, F_OK) != 0)
      continue;
    const char *failure = shared_library_bind(path.text, attempts->symbols, attempts->table);
    if (failure)
      add_reason(attempts, failure);
    else if (fits(attempts))
      return true;
  }
  return false;
}

/* dlopen finds only the first file of a name, while a later folder may hold a version that fits. */
static bool try_library_path(Attempts *attempts) {
  for (const char *rest = getenv("LD_LIBRARY_PATH"); rest && *rest;) {
    const size_t length = strcspn(rest, ":");
    if (length && try_folder(attempts, rest, length))
      return true;
    rest += length + (rest[length] == ':');
  }
  return false;
}

static bool make_pattern(LibraryFolders folders, Path *pattern) {
  const char *root = folders.variable ? getenv(folders.variable) : "";
  if (folders.variable && (!root || !*root || 2 * strlen(root) >= sizeof pattern->text))
    return false;
  Path escaped;
  char *end = escaped.text;
  for (; *root; root++) {
    if (strchr("\\*?[{", *root))
      *end++ = '\\';
    *end++ = *root;
  }
  *end = '\0';
  return path_format(pattern, "%s%s", escaped.text, folders.pattern);
}

static int newer_first(const void *a, const void *b) {
  return strverscmp(*(char *const *)b, *(char *const *)a);
}

static bool try_folders(Attempts *attempts, LibraryFolders folders) {
  Path pattern;
  glob_t matches = {0};
  bool found = false;
  if (make_pattern(folders, &pattern) &&
      glob(pattern.text, GLOB_BRACE | GLOB_NOSORT, NULL, &matches) == 0) {
    qsort(matches.gl_pathv, matches.gl_pathc, sizeof *matches.gl_pathv, newer_first);
    for (size_t k = 0; k < matches.gl_pathc && !found; k++)
      found = try_folder(attempts, matches.gl_pathv[k], strlen(matches.gl_pathv[k]));
  }
  globfree(&matches);
  return found;
}

static bool try_all(Attempts *attempts) {
  const LibrarySearch *search = attempts->search;
  for (const char *const *file = search->files; *file; file++)
    if (!shared_library_bind(*file, attempts->symbols, attempts->table) && fits(attempts))
      return true;
  if (try_library_path(attempts))
    return true;
  for (const LibraryFolders *folders = search->folders; folders->pattern; folders++)
    if (try_folders(attempts, *folders))
      return true;
  return false;
}

static bool try_named(Attempts *attempts, const char *named, sk_error *error) {
  const LibrarySearch *search = attempts->search;
  const char *failure = shared_library_bind(named, attempts->symbols, attempts->table);
  if (failure)
    error_write(error, "cannot load %s, that %s names: %s", search->description, search->variable,
                failure);
  else if (fits(attempts))
    return true;
  else
    error_write(error, "%s: name another in %s, or unset that to search for one", attempts->reasons,
                search->variable);
  return false;
}

bool library_search(const LibrarySearch *search, const Symbol *symbols, void *table,
                    sk_error *error) {
  Attempts attempts = {search, symbols, table, ""};
  const char *named = getenv(search->variable);
  if (named && *named)
    return try_named(&attempts, named, error);
  if (try_all(&attempts))
    return true;
  if (*attempts.reasons)
    error_write(error, "%s: install a version that fits, or give its path in %s", attempts.reasons,
                search->variable);
  else
    error_write(error, "cannot find %s: install %s, or give its path in %s", search->description,
                search->package, search->variable);
  return false;
}
