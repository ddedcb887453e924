/* An entry is one file: payload, key, trailer. It is made in a folder under work/ and renamed into
 * place, so readers need no lock. Makers hold a lock on work/<entry>.lock, which the system drops
 * when they die: it spares others the same work, and tells folders in use from abandoned ones. */
#include "backend/cache.h"

#include "support/error.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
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

static sk_status find_folder(Path *folder, sk_error *error) {
  const char *base = getenv("XDG_CACHE_HOME"), *below = "sigmakin";
  if (!base || !*base) {
    base = getenv("HOME");
    below = ".cache/sigmakin";
  }
  if (!base || !*base)
    return FAIL(error, SK_ERROR_IO,
                "the kernel cache has no folder: neither XDG_CACHE_HOME nor HOME is set");
  /* A compiler must not take a relative path for an option. */
  if (!path_format(folder, "%s%s/%s", *base == '/' ? "" : "./", base, below))
    return unusable(base, error);
  return SK_OK;
}

/* FNV-1a. It only names the file, which holds the whole key. */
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

static bool write_entry(const char *scratch, Bytes key, const CacheEntry *entry) {
  Trailer trailer = trailer_for(entry->payload, key);
  const Bytes parts[] = {entry->payload, key, {&trailer, sizeof trailer}};
  Path draft;
  if (!path_format(&draft, "%s/entry", scratch) || !file_write(draft.text, parts, 3))
    return false;
  if (rename(draft.text, entry->path.text) == 0)
    return true;
  return errno == EISDIR && tree_remove(entry->path.text) &&
         rename(draft.text, entry->path.text) == 0;
}

/* Locks the entry whose name `name` starts with, up to any dot. */
static CacheLock lock_take(const char *work, const char *name, int operation) {
  CacheLock lock = {.file = -1};
  if (!path_format(&lock.path, "%s/%.*s.lock", work, (int)strcspn(name, "."), name))
    return lock;
  while (lock.file < 0) {
    const int file = open(lock.path.text, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (file < 0)
      break;
    struct stat held, named;
    const bool locked = flock(file, operation) == 0 && fstat(file, &held) == 0;
    const bool give_up = !locked && errno != EINTR;
    /* A holder removes the file as it leaves, and a lock on the removed file excludes nobody. */
    if (locked && stat(lock.path.text, &named) == 0 && named.st_ino == held.st_ino)
      lock.file = file;
    else
      close(file);
    if (give_up)
      break;
  }
  return lock;
}

static void lock_drop(const CacheLock *lock) {
  if (lock->file < 0)
    return;
  unlink(lock->path.text);
  /* Closing alone would leave it held by a child that the application has forked meanwhile. */
  flock(lock->file, LOCK_UN);
  close(lock->file);
}

static void remove_abandoned(const char *work) {
  DIR *listing = opendir(work);
  if (!listing)
    return;
  for (const struct dirent *item; (item = readdir(listing));) {
    if (item->d_name[0] == '.')
      continue;
    const CacheLock lock = lock_take(work, item->d_name, LOCK_EX | LOCK_NB);
    Path path;
    if (lock.file >= 0 && path_format(&path, "%s/%s", work, item->d_name) &&
        strcmp(path.text, lock.path.text) != 0)
      tree_remove(path.text);
    lock_drop(&lock);
  }
  closedir(listing);
}

static sk_status make_entry(const Recipe *recipe, const char *work, const char *name,
                            CacheEntry *entry, sk_error *error) {
  Path scratch;
  if (!path_format(&scratch, "%s/%s.XXXXXX", work, name) || !mkdtemp(scratch.text))
    return unusable(work, error);
  sk_status status = recipe->make(recipe->context, scratch.text, &entry->payload, error);
  if (status == SK_OK && !write_entry(scratch.text, recipe->key, entry)) {
    status = unusable(work, error);
    free(entry->payload.data);
    entry->payload = (Bytes){0};
  }
  tree_remove(scratch.text);
  return status;
}

sk_status cache_obtain(const Recipe *recipe, CacheEntry *entry, sk_error *error) {
  Path folder, work;
  if (!recipe->folder)
    TRY(find_folder(&folder, error));
  else if (!path_format(&folder, "%s", recipe->folder))
    return unusable(recipe->folder, error);
  char name[64];
  snprintf(name, sizeof name, "%016" PRIx64 "-%s", key_hash(recipe->key), recipe->kind);
  if (!path_format(&entry->path, "%s/%s", folder.text, name))
    return unusable(folder.text, error);
  if (read_entry(recipe->key, entry))
    return SK_OK;

  if (!path_format(&work, "%s/work", folder.text) || !folder_create(work.text))
    return unusable(folder.text, error);
  /* On a file system without locks, processes may repeat each other's work, which does no harm. */
  const CacheLock lock = lock_take(work.text, name, LOCK_EX);
  const sk_status status =
      read_entry(recipe->key, entry) ? SK_OK : make_entry(recipe, work.text, name, entry, error);
  lock_drop(&lock);
  remove_abandoned(work.text);
  return status;
}

sk_status cache_scratch_create(CacheScratch *scratch, sk_error *error) {
  Path folder, work;
  TRY(find_folder(&folder, error));
  if (!path_format(&work, "%s/work", folder.text) || !folder_create(work.text) ||
      !path_format(&scratch->folder, "%s/scratch-XXXXXX", work.text) ||
      !mkdtemp(scratch->folder.text))
    return unusable(folder.text, error);
  /* Another process may remove the folder before it is locked. Its first entry makes it again. */
  scratch->lock = lock_take(work.text, strrchr(scratch->folder.text, '/') + 1, LOCK_EX);
  remove_abandoned(work.text);
  return SK_OK;
}

void cache_scratch_remove(const CacheScratch *scratch) {
  tree_remove(scratch->folder.text);
  lock_drop(&scratch->lock);
}
