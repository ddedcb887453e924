/* Locks and working folders under the cache's work/. A folder is named ENTRY.MACHINE.PID.RANDOM. On
 * the machine that made it, the process ID tells whether it is still in use. Other machines can
 * only go by its age. */
#include "backend/cache_work.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

/* Far longer than any compiler runs, and than the clocks of two machines differ. */
enum { ABANDONED_AFTER_SECONDS = 7 * 24 * 3600 };

bool work_prepare(const char *cache) {
  Path work;         /* the final "/." makes access fail unless work is a folder */
  unfinished_lock(); /* else this could recreate a cache that sk_abandon has removed */
  const bool ready = path_format(&work, "%s/work/.", cache) && folder_create(work.text) &&
                     access(work.text, W_OK) == 0;
  unfinished_unlock();
  return ready;
}

/* ---- Locks */

static void open_lock(WorkLock *lock) {
  lock->unfinished = (Unfinished){.path = lock->path.text};
  unfinished_lock();
  lock->file = open(lock->path.text, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
  if (lock->file >= 0)
    unfinished_add(&lock->unfinished);
  unfinished_unlock();
}

static bool still_has_its_name(int file, const char *path) {
  struct stat held, named;
  return fstat(file, &held) == 0 && stat(path, &named) == 0 && named.st_ino == held.st_ino;
}

void work_lock_take(WorkLock *lock, const char *cache, const char *name) {
  lock->file = -1;
  if (!path_format(&lock->path, "%s/work/%s.lock", cache, name))
    return;
  for (;;) {
    open_lock(lock);
    if (lock->file < 0)
      return;
    /* The holder unlinks the file when it is done, and a lock on an unlinked file excludes nobody.
     * In that case, open the file anew. */
    if (flock(lock->file, LOCK_EX) == 0 ? still_has_its_name(lock->file, lock->path.text)
                                        : errno != EINTR)
      return;
    close(lock->file);
    unfinished_drop(&lock->unfinished);
  }
}

void work_lock_drop(const WorkLock *lock) {
  if (lock->file < 0)
    return;
  unlink(lock->path.text);
  /* Closing alone would leave it held by a child that the application has forked meanwhile. */
  flock(lock->file, LOCK_UN);
  close(lock->file);
  unfinished_drop(&lock->unfinished);
}

static void remove_lock_unless_held(const char *path) {
  const int file = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
  if (file < 0)
    return;
  if ((flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
      still_has_its_name(file, path))
    unlink(path);
  flock(file, LOCK_UN);
  close(file);
}

/* ---- Folders */

typedef struct {
  char text[40];
} MachineName;

/* Identifies the scope within which process IDs are unique: this host, this boot and this PID
 * namespace. The name is empty if the system does not tell. */
static MachineName machine_name(void) {
  MachineName name = {""};
  char boot[64] = "", host[256] = "";
  struct stat numbering;
  FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");
  if (!file)
    return name;
  if (fgets(boot, sizeof boot, file) && gethostname(host, sizeof host - 1) == 0 &&
      stat("/proc/self/ns/pid", &numbering) == 0)
    snprintf(name.text, sizeof name.text, "%.8s%08lx%lx", boot,
             crc32_z(0, (const unsigned char *)host, strlen(host)),
             (unsigned long)numbering.st_ino);
  fclose(file);
  return name;
}

bool work_folder_create(WorkFolder *folder, const char *cache, const char *name) {
  if (!path_format(&folder->path, "%s/work/%s.%s.%d.XXXXXX", cache, name, machine_name().text,
                   getpid()))
    return false;
  folder->unfinished = (Unfinished){.path = folder->path.text};
  unfinished_lock();
  const bool created = mkdtemp(folder->path.text) != NULL;
  if (created)
    unfinished_add(&folder->unfinished);
  unfinished_unlock();
  return created;
}

void work_folder_remove(const WorkFolder *folder) {
  tree_remove(folder->path.text);
  unfinished_drop(&folder->unfinished);
}

/* `owner` is the folder's name from MACHINE on. */
static bool is_abandoned(const char *path, const char *owner, const MachineName *here) {
  const size_t length = strlen(here->text);
  if (length && strncmp(owner, here->text, length) == 0 && owner[length] == '.')
    return kill((pid_t)strtol(owner + length + 1, NULL, 10), 0) != 0 && errno == ESRCH;
  struct stat status;
  return lstat(path, &status) == 0 && time(NULL) - status.st_mtime > ABANDONED_AFTER_SECONDS;
}

void work_remove_abandoned(const char *cache) {
  Path work, path;
  DIR *listing = path_format(&work, "%s/work", cache) ? opendir(work.text) : NULL;
  if (!listing)
    return;
  const MachineName here = machine_name();
  for (const struct dirent *item; (item = readdir(listing));) {
    const char *dot = strchr(item->d_name, '.');
    if (!dot || dot == item->d_name || !path_format(&path, "%s/%s", work.text, item->d_name))
      continue;
    if (strcmp(dot, ".lock") == 0)
      remove_lock_unless_held(path.text);
    else if (is_abandoned(path.text, dot + 1, &here))
      tree_remove(path.text);
  }
  closedir(listing);
}
