/* The cache of strategies and compiled kernels, which any number of processes may share. */
#ifndef SIGMAKIN_BACKEND_CACHE_H
#define SIGMAKIN_BACKEND_CACHE_H

#include "backend/cache_work.h"
#include "sigmakin.h"

/* Names an entry, and says how to make it if it is missing. */
typedef struct {
  const char *kind; /* the entry's file name ends in it */
  Bytes key;        /* everything that the payload depends on */
  /* Makes the payload with malloc. `folder` is an empty working folder, which is removed
   * afterwards. */
  sk_status (*make)(void *context, const char *folder, Bytes *payload, sk_error *error);
  void *context;
  const char *folder; /* the scratch cache to use, or NULL for the user's cache */
} CacheQuery;

typedef struct {
  Path path;     /* the file starts with the payload, so a shared object loads from it */
  Bytes payload; /* the caller frees it */
} CacheEntry;

/* Gives the entry, after making it if it is missing or damaged. */
sk_status cache_obtain(const CacheQuery *query, CacheEntry *entry, sk_error *error);

/* Creates a temporary cache for entries that are not worth keeping, such as the kernels that the
 * tuner tries. The caller removes it with work_folder_remove. */
sk_status cache_scratch_create(WorkFolder *scratch, sk_error *error);

#endif
