/* The cache of strategies and compiled kernels, which any number of processes may share. */
#ifndef SIGMAKIN_BACKEND_CACHE_H
#define SIGMAKIN_BACKEND_CACHE_H

#include "backend/cache_work.h"
#include "sigmakin.h"

typedef struct {
  const char *kind; /* the entry's file name ends in it */
  Bytes key;        /* everything that the payload depends on */
  /* Allocates the payload. `folder` is empty, its own, and removed afterwards. */
  sk_status (*make)(void *context, const char *folder, Bytes *payload, sk_error *error);
  void *context;
  const char *folder; /* a scratch cache, to keep the entry there; or NULL */
} Recipe;

typedef struct {
  Path path;     /* the file starts with the payload, so a shared object loads from it */
  Bytes payload; /* to be freed */
} CacheEntry;

/* Gives the recipe's entry, making it first if it is missing or damaged. */
sk_status cache_obtain(const Recipe *recipe, CacheEntry *entry, sk_error *error);

/* A cache for entries that are not worth keeping. The caller ends it with work_folder_remove. */
sk_status cache_scratch_create(WorkFolder *scratch, sk_error *error);

#endif
