/* The cache's folder work/, where entries are made. On a cluster, a file lock may hold on one node
 * only or not at all. So the locks here only save repeated work, and correctness never depends on
 * them. */
#ifndef SIGMAKIN_BACKEND_CACHE_WORK_H
#define SIGMAKIN_BACKEND_CACHE_WORK_H

#include "system/files.h"
#include "system/unfinished.h"

/* Creates work/ in the folder `cache`, and tells whether it can be written to. If not, the cause is
 * in errno. */
bool work_prepare(const char *cache);

typedef struct {
  Path path;
  int file; /* -1 if the lock file could not be created */
  Unfinished unfinished;
} WorkLock;

/* Waits until no other process is making the entry `name`, as far as the file system's locks can
 * tell. */
void work_lock_take(WorkLock *lock, const char *cache, const char *name);
void work_lock_drop(const WorkLock *lock);

/* A temporary folder that belongs to one call. */
typedef struct {
  Path path;
  Unfinished unfinished;
} WorkFolder;

/* On failure, the cause is in errno. */
bool work_folder_create(WorkFolder *folder, const char *cache, const char *name);
void work_folder_remove(const WorkFolder *folder);

/* Removes the locks and folders that killed processes have left behind. */
void work_remove_abandoned(const char *cache);

#endif
