#include "pdf/find.h"

#include "pdf/search_path.h"
#include "pdf/set_id.h"
#include "support/error.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DIGITS "0123456789"

enum { MEMBER_DIGITS = 4, MOST_ID_DIGITS = 9 };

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

/* Removes a member's number, such as the /3 of NAME/3, from the end of the text. Returns it, or 0
 * if there is none. It is `separator` and up to four digits. */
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

/* The set's .info file is the one named after the folder, or else the only one in it. */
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

/* The first folder of that name in the search path. */
static bool look_up(const char *name, char (*folder)[PATH_MAX]) {
  for (SearchPath search = {0}; search_path_next(&search);)
    if (FORMAT(*folder, "%s/%s", search.folder, name) && is_folder(*folder))
      return true;
  return false;
}

static sk_status find_in(const char *folder, PdfFiles *files, sk_error *error) {
  if (!find_info(folder, files))
    return FAIL(error, SK_ERROR_IO, "%s has no %s.info", folder, last_part(folder));
  return find_member(folder, files, error);
}

static sk_status find_in_set(int id, const SetId *set, PdfFiles *files, sk_error *error) {
  if (!set->id)
    return FAIL(error, SK_ERROR_IO, "cannot find the parton densities with the LHAPDF ID %d: %s",
                id, search_path_failure().text);
  if (*set->rival)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "the sets %s and %s both have the SetIndex %d; name the one that you mean",
                set->name, set->rival, set->id);
  files->lhapdf_id = id;
  files->member = id - set->id;
  char folder[PATH_MAX];
  if (!look_up(set->name, &folder))
    return FAIL(error, SK_ERROR_IO,
                "the LHAPDF ID %d would be member %d of %s, but %s has that name", id,
                files->member, set->name, search_path_failure().text);
  return find_in(folder, files, error);
}

/* LHAPDF's pdfsets.index takes precedence, since a set that is derived from another often keeps
 * that one's SetIndex. A set that the index lacks, such as a new or private one, is found by its
 * own SetIndex. */
static sk_status find_by_id(int id, PdfFiles *files, sk_error *error) {
  const SetId listed = set_id_listed(id);
  const sk_status status = find_in_set(id, &listed, files, error);
  if (status == SK_OK || listed.id == id)
    return status;
  const SetId stated = set_id_stated(id);
  return stated.id > listed.id ? find_in_set(id, &stated, files, error) : status;
}

static sk_status find_by_name(const char *name, PdfFiles *files, sk_error *error) {
  if (is_folder(name) && find_info(name, files))
    return find_member(name, files, error);
  char folder[PATH_MAX];
  if (!strchr(name, '/') && look_up(name, &folder))
    return find_in(folder, files, error);
  if (!name[strspn(name, DIGITS)] && strlen(name) <= MOST_ID_DIGITS)
    return find_by_id((int)strtol(name, NULL, 10) + files->member, files, error);
  if (is_folder(name))
    return FAIL(error, SK_ERROR_IO,
                "the folder %s is not one set of parton densities, with one .info file; name a "
                "set's folder or a grid file",
                name);
  if (strchr(name, '/'))
    return FAIL(error, SK_ERROR_IO, "cannot find the parton densities %s: no such file or folder",
                name);
  return FAIL(error, SK_ERROR_IO,
              "cannot find the parton densities '%s': no file or folder has that name here, and %s",
              name, search_path_failure().text);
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
