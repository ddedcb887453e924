/* Finds and stores the cache's entries. An entry is one file: the payload, the key and a trailer.
 * It is written in a private folder under work/ and then gets its name atomically, so that readers
 * need no lock. */
#include "backend/cache.h"

#include "support/error.h"
#include "system/draft.h"
#include "system/spare_home.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { ENTRY_VERSION = 1, MAX_ENTRY_BYTES = 1 << 29 };

typedef struct {
  uint64_t payload_size, key_size;
  uint32_t payload_checksum, version;
  char magic[8];
} Trailer;

static sk_status unusable(const char *folder, sk_error *error) {
  return FAIL(error, SK_ERROR_IO,
              "cannot use the kernel cache in '%s': %s; set XDG_CACHE_HOME to a writable folder",
              folder, strerror(errno));
}

/* ---- The cache's folder */

typedef struct {
  Path path;     /* empty if there is no home */
  bool is_named; /* the user chose this folder, so there is no fallback */
} CacheLocation;

static sk_status locate(CacheLocation *location, sk_error *error) {
  const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
  Path usual = {""};
  if (home && *home && !path_format(&usual, "%s/.cache", home))
    return unusable(home, error);
  /* An XDG_CACHE_HOME that equals the default does not count as the user's choice: desktops set it
   * so, and batch jobs inherit it on nodes where HOME is not writable. */
  *location = (CacheLocation){.is_named = base && *base && strcmp(base, usual.text) != 0};
  if (!location->is_named)
    base = usual.text;
  /* A compiler must not take a relative path for an option. */
  if (*base && !path_format(&location->path, "%s%s/sigmakin", *base == '/' ? "" : "./", base))
    return unusable(base, error);
  return SK_OK;
}

/* Chooses the folder for new entries, and creates its work/. */
static sk_status find_writable(const CacheLocation *location, Path *folder, sk_error *error) {
  *folder = location->path;
  if (*folder->text && work_prepare(folder->text))
    return SK_OK;
  if (location->is_named)
    return unusable(folder->text, error);
  Path spare;
  sk_error cause;
  if (spare_home(true, &spare, &cause) != SK_OK)
    return FAIL(error, SK_ERROR_IO,
                "the kernel cache has no folder: HOME is not set or not writable, and %s; set "
                "XDG_CACHE_HOME to a writable folder",
                cause.message);
  if (!path_format(folder, "%s/cache", spare.text) || !work_prepare(folder->text))
    return unusable(spare.text, error);
  return SK_OK;
}

/* ---- Entries */

/* FNV-1a. The hash only names the file. The whole key is stored inside, and compared on reading. */
static uint64_t key_hash(Bytes key) {
  uint64_t hash = 0xCBF29CE484222325U;
  for (size_t i = 0; i < key.size; i++)
    hash = (hash ^ ((const unsigned char *)key.data)[i]) * 0x100000001B3U;
  return hash;
}

static Trailer trailer_for(Bytes payload, Bytes key) {
  Trailer trailer = {.payload_size = payload.size,
                     .key_size = key.size,
                     .payload_checksum = (uint32_t)crc32_z(0, payload.data, payload.size),
                     .version = ENTRY_VERSION};
  memcpy(trailer.magic, "sigmakin", sizeof trailer.magic);
  return trailer;
}

static bool read_entry(Bytes key, CacheEntry *entry) {
  Bytes file;
  if (!file_read(entry->path.text, MAX_ENTRY_BYTES, &file))
    return false;
  if (file.size > key.size + sizeof(Trailer)) {
    const Bytes payload = {file.data, file.size - key.size - sizeof(Trailer)};
    const char *stored_key = (const char *)file.data + payload.size;
    const Trailer expected = trailer_for(payload, key);
    if (memcmp(stored_key, key.data, key.size) == 0 &&
        memcmp(stored_key + key.size, &expected, sizeof expected) == 0) {
      entry->payload = payload;
      return true;
    }
  }
  free(file.data);
  return false;
}

static bool find_entry(const char *folder, const char *name, Bytes key, CacheEntry *entry) {
  return path_format(&entry->path, "%s/%s", folder, name) && read_entry(key, entry);
}

/* If another process has stored a valid entry meanwhile, that one is kept. The process may have
 * loaded it, and a network file system takes a replaced file away from the other machines that use
 * it. Only a damaged entry is replaced. */
static bool place_entry(FileDraft *draft, Bytes key, CacheEntry *entry) {
  if (draft_place_new(draft, entry->path.text))
    return true;
  void *own = entry->payload.data;
  if (read_entry(key, entry)) {
    free(own);
    return true;
  }
  return draft_replace(draft, entry->path.text) ||
         (errno == EISDIR && tree_remove(entry->path.text) &&
          draft_replace(draft, entry->path.text));
}

/* The entry is not flushed, since its trailer shows a reader whether it is whole. */
static bool write_entry(const char *scratch, Bytes key, CacheEntry *entry) {
  const Trailer trailer = trailer_for(entry->payload, key);
  Path path;
  FileDraft draft;
  if (!path_format(&path, "%s/entry", scratch))
    return false;
  const bool written = draft_create(&draft, path.text) &&
                       file_append(draft.file, entry->payload.data, entry->payload.size) &&
                       file_append(draft.file, key.data, key.size) &&
                       file_append(draft.file, &trailer, sizeof trailer) &&
                       place_entry(&draft, key, entry);
  draft_close(&draft);
  return written;
}

static sk_status make_entry(const CacheQuery *query, const char *folder, const char *name,
                            CacheEntry *entry, sk_error *error) {
  WorkFolder scratch;
  if (!work_folder_create(&scratch, folder, name))
    return unusable(folder, error);
  sk_status status = query->make(query->context, scratch.path.text, &entry->payload, error);
  if (status == SK_OK && !write_entry(scratch.path.text, query->key, entry)) {
    status = unusable(folder, error);
    free(entry->payload.data);
    entry->payload = (Bytes){0};
  }
  work_folder_remove(&scratch);
  return status;
}

sk_status cache_obtain(const CacheQuery *query, CacheEntry *entry, sk_error *error) {
  CacheLocation location = {.is_named = true};
  if (!query->folder)
    TRY(locate(&location, error));
  else if (!path_format(&location.path, "%s", query->folder))
    return unusable(query->folder, error);
  char name[64];
  snprintf(name, sizeof name, "%016" PRIx64 "-%s", key_hash(query->key), query->kind);
  if (*location.path.text && find_entry(location.path.text, name, query->key, entry))
    return SK_OK;

  Path folder;
  TRY(find_writable(&location, &folder, error));
  WorkLock lock;
  work_lock_take(&lock, folder.text, name);
  const sk_status status = find_entry(folder.text, name, query->key, entry)
                               ? SK_OK
                               : make_entry(query, folder.text, name, entry, error);
  work_lock_drop(&lock);
  work_remove_abandoned(folder.text);
  return status;
}

sk_status cache_scratch_create(WorkFolder *scratch, sk_error *error) {
  CacheLocation location;
  Path folder;
  TRY(locate(&location, error));
  TRY(find_writable(&location, &folder, error));
  work_remove_abandoned(folder.text);
  return work_folder_create(scratch, folder.text, "scratch-cache") ? SK_OK
                                                                   : unusable(folder.text, error);
}
