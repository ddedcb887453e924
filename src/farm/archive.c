#include "farm/archive.h"

#include "support/error.h"
#include "system/shared_library.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct Archive Archive;
typedef struct ArchiveEntry ArchiveEntry;
typedef ssize_t ArchiveSink(Archive *archive, void *context, const void *data, size_t bytes);

/* Each is libarchive's function of that name after "archive_". */
typedef struct {
  Archive *(*write_new)(void);
  int (*write_set_format_gnutar)(Archive *);
  int (*write_open)(Archive *, void *context, void *open, ArchiveSink *write, void *close);
  int (*write_header)(Archive *, ArchiveEntry *);
  ssize_t (*write_data)(Archive *, const void *, size_t);
  int (*write_close)(Archive *);
  int (*write_free)(Archive *);
  const char *(*error_string)(Archive *);
  ArchiveEntry *(*entry_new)(void);
  void (*entry_free)(ArchiveEntry *);
  void (*entry_set_pathname)(ArchiveEntry *, const char *);
  void (*entry_set_mode)(ArchiveEntry *, mode_t);
  void (*entry_set_size)(ArchiveEntry *, int64_t);
  void (*entry_set_mtime)(ArchiveEntry *, time_t, long);
} Libarchive;

#define SYMBOL(name)                                                                               \
  { "archive_" #name, offsetof(Libarchive, name) }

static sk_status load(Libarchive *library, sk_error *error) {
  static const Symbol symbols[] = {SYMBOL(write_new),
                                   SYMBOL(write_set_format_gnutar),
                                   SYMBOL(write_open),
                                   SYMBOL(write_header),
                                   SYMBOL(write_data),
                                   SYMBOL(write_close),
                                   SYMBOL(write_free),
                                   SYMBOL(error_string),
                                   SYMBOL(entry_new),
                                   SYMBOL(entry_free),
                                   SYMBOL(entry_set_mode),
                                   SYMBOL(entry_set_pathname),
                                   SYMBOL(entry_set_size),
                                   SYMBOL(entry_set_mtime),
                                   {NULL, 0}};
  const char *failure = shared_library_bind("libarchive.so.13", symbols, library);
  if (!failure)
    return SK_OK;
  return FAIL(error, SK_ERROR_IO,
              "writing a pack needs libarchive, as in the package libarchive13: %s", failure);
}

sk_status archive_check(sk_error *error) {
  return load(&(Libarchive){0}, error);
}

typedef struct {
  const Staging *staging;
  Libarchive library;
  Archive *archive;
  ArchiveEntry *entry;
  Output *output;
  sk_status status; /* of the output */
  sk_error *error;
} Archiver;

static ssize_t pass_on(Archive *archive, void *context, const void *data, size_t bytes) {
  (void)archive;
  Archiver *archiver = context;
  if (archiver->status == SK_OK)
    archiver->status = output_write(archiver->output, data, bytes, archiver->error);
  return archiver->status == SK_OK ? (ssize_t)bytes : -1;
}

static sk_status check(const Archiver *archiver, bool succeeded) {
  if (succeeded || archiver->status != SK_OK)
    return archiver->status;
  const char *cause = archiver->library.error_string(archiver->archive);
  return FAIL(archiver->error, SK_ERROR_IO, "cannot write the archive: %s",
              cause ? cause : "libarchive failed");
}

static sk_status add_entry(Archiver *archiver, const char *name, mode_t mode, Bytes contents) {
  const Libarchive *library = &archiver->library;
  library->entry_set_pathname(archiver->entry, name);
  library->entry_set_mode(archiver->entry, mode);
  library->entry_set_size(archiver->entry, (int64_t)contents.size);
  TRY(check(archiver, library->write_header(archiver->archive, archiver->entry) == 0));
  return check(archiver, !contents.size ||
                             library->write_data(archiver->archive, contents.data, contents.size) ==
                                 (ssize_t)contents.size);
}

/* `prefix` is empty, or a folder under the root with a slash after it. */
static sk_status add_folder(Archiver *archiver, const char *prefix) {
  const Staging *staging = archiver->staging;
  Words names;
  TRY(folder_list(staging->arena, formatted(staging->arena, "%s/%s", staging->root, prefix), &names,
                  archiver->error));
  for (int k = 0; k < names.count; k++) {
    const char *name = formatted(staging->arena, "%s%s", prefix, names.at[k]);
    const char *path = formatted(staging->arena, "%s/%s", staging->root, name);
    struct stat own;
    Bytes contents = {0};
    if (stat(path, &own) != 0 || (!S_ISDIR(own.st_mode) && !file_read(path, SIZE_MAX, &contents)))
      return FAIL(archiver->error, SK_ERROR_IO, "cannot read %s for the pack: %s", name,
                  strerror(errno));
    const mode_t mode = (own.st_mode & S_IFMT) | (own.st_mode & S_IXUSR ? 0755 : 0644);
    const sk_status status = add_entry(archiver, name, mode, contents);
    free(contents.data);
    TRY(status);
    if (S_ISDIR(own.st_mode))
      TRY(add_folder(archiver, formatted(staging->arena, "%s/", name)));
  }
  return SK_OK;
}

static sk_status write_all(Archiver *archiver) {
  const Libarchive *library = &archiver->library;
  if (!archiver->archive || !archiver->entry)
    return FAIL(archiver->error, SK_ERROR_MEMORY, "out of memory");
  /* Clusters remove old files from their scratch space, so the entries are dated now. */
  library->entry_set_mtime(archiver->entry, time(NULL), 0);
  TRY(check(archiver,
            library->write_set_format_gnutar(archiver->archive) == 0 &&
                library->write_open(archiver->archive, archiver, NULL, pass_on, NULL) == 0));
  TRY(add_folder(archiver, ""));
  return check(archiver, library->write_close(archiver->archive) == 0);
}

sk_status archive_write(const Staging *staging, Output *output, sk_error *error) {
  Archiver archiver = {.staging = staging, .output = output, .error = error};
  TRY(load(&archiver.library, error));
  archiver.archive = archiver.library.write_new();
  archiver.entry = archiver.library.entry_new();
  const sk_status status = archiver.status = write_all(&archiver);
  archiver.library.entry_free(archiver.entry);
  archiver.library.write_free(archiver.archive);
  return status;
}
