#include "pdf/find.h"

#include "support/error.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DIGITS "0123456789"
#define SEARCH_PATH "LHAPDF_DATA_PATH"
/* Whether the text fits in an array. */
#define FORMAT(array, ...) (snprintf(array, sizeof(array), __VA_ARGS__) < (int)sizeof(array))

enum { MEMBER_DIGITS = 4 };

static bool is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool exists(const char *path) {
  return access(path, F_OK) == 0;
}

static bool strip_ending(char *text, const char *ending) {
  const size_t length = strlen(text), size = strlen(ending);
  if (length <= size || strcmp(text + length - size, ending) != 0)
    return false;
  text[length - size] = '\0';
  return true;
}

/* Takes a last `separator` and up to four digits off the text, and returns their value or 0. */
static int strip_member(char *text, char separator, size_t fewest_digits) {
  char *last = strrchr(text, separator);
  const size_t digits = last ? strspn(last + 1, DIGITS) : 0;
  if (!last || last == text || digits < fewest_digits || digits > MEMBER_DIGITS || last[1 + digits])
    return 0;
  *last = '\0';
  return (int)strtol(last + 1, NULL, 10);
}

static const char *last_part(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

/* NAME_0003.dat is member 3, and has the NAME.info beside it if there is one. */
static void find_beside(const char *path, PdfFiles *files) {
  char stem[PATH_MAX];
  snprintf(files->grid, sizeof files->grid, "%s", path);
  snprintf(stem, sizeof stem, "%s", path);
  strip_ending(stem, ".gz");
  if (strip_ending(stem, ".dat"))
    files->member = strip_member(stem, '_', MEMBER_DIGITS);
  snprintf(files->name, sizeof files->name, "%.*s", NAME_MAX, last_part(stem));
  if (!FORMAT(files->info, "%s.info", stem) || !exists(files->info))
    files->info[0] = '\0';
}

/* By the name that the folder has, or else by its only .info file. */
static bool find_info(const char *folder, PdfFiles *files) {
  if (FORMAT(files->name, "%s", last_part(folder)) &&
      FORMAT(files->info, "%s/%s.info", folder, files->name) && exists(files->info))
    return true;
  DIR *listing = opendir(folder);
  if (!listing)
    return false;
  int count = 0;
  for (const struct dirent *entry; (entry = readdir(listing));) {
    char name[sizeof files->name];
    if (entry->d_name[0] != '.' && FORMAT(name, "%s", entry->d_name) &&
        strip_ending(name, ".info")) {
      memcpy(files->name, name, sizeof name);
      count++;
    }
  }
  closedir(listing);
  return count == 1 && FORMAT(files->info, "%s/%s.info", folder, files->name);
}

static sk_status find_member(const char *folder, PdfFiles *files, sk_error *error) {
  for (int gzipped = 0; gzipped <= 1; gzipped++)
    if (FORMAT(files->grid, "%s/%s_%04d.dat%s", folder, files->name, files->member,
               gzipped ? ".gz" : "") &&
        exists(files->grid))
      return SK_OK;
  return FAIL(error, SK_ERROR_IO, "the set in %s has no member %d: %s_%04d.dat is missing", folder,
              files->member, files->name, files->member);
}

static sk_status find_by_name(const char *name, PdfFiles *files, sk_error *error) {
  if (is_folder(name) && find_info(name, files))
    return find_member(name, files, error);
  const char *search = getenv(SEARCH_PATH);
  char folder[PATH_MAX];
  for (const char *rest = search && !strchr(name, '/') ? search : ""; *rest;) {
    const int length = (int)strcspn(rest, ":");
    if (length > 0 && FORMAT(folder, "%.*s/%s", length, rest, name) && is_folder(folder)) {
      if (find_info(folder, files))
        return find_member(folder, files, error);
      return FAIL(error, SK_ERROR_IO, "%s has no %s.info", folder, name);
    }
    rest += length + (rest[length] == ':');
  }
  if (is_folder(name))
    return FAIL(error, SK_ERROR_IO,
                "the folder %s is not one set of parton densities, with one .info file; name a "
                "set's folder or a grid file",
                name);
  if (strchr(name, '/'))
    return FAIL(error, SK_ERROR_IO, "cannot find the parton densities %s: no such file or folder",
                name);
  return FAIL(error, SK_ERROR_IO,
              "cannot find the parton densities '%s': no file or folder has that name here, and "
              "%s%s",
              name, search && *search ? "no set in " SEARCH_PATH "=" : SEARCH_PATH " is not set",
              search ? search : "");
}

sk_status pdf_find(const char *set, PdfFiles *files, sk_error *error) {
  *files = (PdfFiles){0};
  char name[PATH_MAX];
  if (!*set || !FORMAT(name, "%s", set))
    return FAIL(error, SK_ERROR_ARGUMENT, "the name of the parton densities is empty or too long");
  if (exists(set) && !is_folder(set)) {
    if (!strip_ending(name, ".info")) {
      find_beside(set, files);
      return SK_OK;
    }
    return FAIL(error, SK_ERROR_ARGUMENT, "%s only describes a set; name its folder instead", set);
  }
  while (strip_ending(name, "/")) {
  }
  if (!is_folder(name))
    files->member = strip_member(name, '/', 1);
  return find_by_name(name, files, error);
}
