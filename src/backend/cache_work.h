/* A cache's folder work/, where entries are made. On a cluster, a lock may hold on one node only or
 * not at all, so locks here only spare repeated work, and nothing else relies on them. */
#ifndef SIGMAKIN_BACKEND_CACHE_WORK_H
#define SIGMAKIN_BACKEND_CACHE_WORK_H

#include "system/files.h"
#include "system/unfinished.h"

/* Creates work/ in the folder `cache`, and tells whether it can be written to. If not, the cause is
 * in errno. */
bool work_prepare(const char *cache);

typedef struct {
  Path path;
  int file; /* -1 if it could not be made */
  Unfinished unfinished;
} WorkLock;

/* Waits for any other process that is making the entry `name`, where the file system can tell. */
void work_lock_take(WorkLock *lock, const char *cache, const char *name);
void work_lock_drop(const WorkLock *lock);

/* A folder that one call has to itself. */
typedef struct {
  Path path;
  Unfinished unfinished;
} WorkFolder;

/* On failure, the cause is in errno. */
bool work_folder_create(WorkFolder *folder, const char *cache, const char *name);
void work_folder_remove(const WorkFolder *folder);

/* Removes what killed processes have left. */
void work_remove_abandoned(const char *cache);

#endif
