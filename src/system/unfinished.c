#include "system/unfinished.h"

#include "sigmakin.h"
#include "system/files.h"
#include "system/process_tree.h"

#include <errno.h>
#include <pthread.h>

enum { REMOVAL_TRIES = 8 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Unfinished *first;

void unfinished_lock(void) {
  pthread_mutex_lock(&lock);
}

void unfinished_unlock(void) {
  pthread_mutex_unlock(&lock);
}

void unfinished_add(Unfinished *item) {
  item->next = first;
  first = item;
}

void unfinished_drop(const Unfinished *item) {
  unfinished_lock();
  Unfinished **link = &first;
  while (*link && *link != item)
    link = &(*link)->next;
  if (*link)
    *link = item->next;
  unfinished_unlock();
}

/* The thread that owns the folder is still running, and may add or remove a file meanwhile. */
static void remove_busy(const char *path) {
  for (int tries = 0; tries < REMOVAL_TRIES; tries++)
    if (tree_remove(path) || (errno != ENOTEMPTY && errno != ENOENT))
      return;
}

const char *unfinished_abandon(void) {
  unfinished_lock();
  ProcessTree compilers = {0};
  for (const Unfinished *item = first; item; item = item->next)
    if (item->child)
      process_tree_add(&compilers, item->child);
  process_tree_kill(&compilers);
  const char *kept = NULL;
  for (const Unfinished *item = first; item; item = item->next) {
    if (item->path)
      remove_busy(item->path);
    if (item->kept)
      kept = item->kept;
  }
  return kept;
}
