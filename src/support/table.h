/* Numbers distinct keys 0, 1, 2, ... in the order in which they are first seen. */
#ifndef SIGMAKIN_SUPPORT_TABLE_H
#define SIGMAKIN_SUPPORT_TABLE_H

#include "support/arena.h"

#include <stdint.h>

typedef struct {
  const void *data;
  uint32_t bytes, hash;
} TableKey;

/* Start from all zeros. */
typedef struct {
  ARRAY(TableKey) keys;
  int *buckets; /* a key's number plus 1, or 0 */
  uint32_t bucket_count;
} Table;

/* A new key is copied, and its number is the count of keys before the call. Keys are compared by
 * their bytes, so they must have no padding. */
int table_intern(Arena *arena, Table *table, const void *key, size_t bytes);

#endif
