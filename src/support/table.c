#include "support/table.h"

#include <string.h>

static uint32_t hash_bytes(const unsigned char *data, size_t bytes) {
  const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
  uint64_t hash = bytes;
  size_t at = 0;
  for (uint64_t word = 0; at + sizeof word <= bytes; at += sizeof word) {
    memcpy(&word, data + at, sizeof word);
    hash = (hash << 23 | hash >> 41) + (word ^ word >> 29) * golden_ratio;
  }
  for (; at < bytes; at++)
    hash = (hash ^ data[at]) * golden_ratio;
  return (uint32_t)(((hash ^ hash >> 32) * golden_ratio) >> 32);
}

static void grow(Arena *arena, Table *table) {
  table->bucket_count = table->bucket_count ? 4 * table->bucket_count : 256;
  table->buckets = NEW(arena, int, table->bucket_count);
  const uint32_t mask = table->bucket_count - 1;
  for (int number = 0; number < table->keys.count; number++) {
    uint32_t bucket = table->keys.at[number].hash & mask;
    while (table->buckets[bucket])
      bucket = (bucket + 1) & mask;
    table->buckets[bucket] = number + 1;
  }
}

int table_intern(Arena *arena, Table *table, const void *key, size_t bytes) {
  if ((uint32_t)table->keys.count >= table->bucket_count / 2)
    grow(arena, table);
  const uint32_t hash = hash_bytes(key, bytes);
  const uint32_t mask = table->bucket_count - 1;
  uint32_t bucket = hash & mask;
  for (; table->buckets[bucket]; bucket = (bucket + 1) & mask) {
    const TableKey *known = &table->keys.at[table->buckets[bucket] - 1];
    if (known->hash == hash && known->bytes == bytes && !memcmp(known->data, key, bytes))
      return table->buckets[bucket] - 1;
  }
  PUSH(arena, table->keys, (TableKey){arena_copy(arena, key, bytes), (uint32_t)bytes, hash});
  table->buckets[bucket] = table->keys.count;
  return table->keys.count - 1;
}
