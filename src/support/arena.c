#include "support/arena.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 1 << 16 };

struct ArenaBlock {
  ArenaBlock *older;
  size_t used, size;
  _Alignas(max_align_t) unsigned char data[];
};

void *arena_allocate(Arena *arena, size_t bytes) {
  const size_t alignment = _Alignof(max_align_t);
  bytes = (bytes + alignment - 1) / alignment * alignment;
  ArenaBlock *block = arena->newest;
  if (!block || bytes > block->size - block->used) {
    const size_t size = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
    block = malloc(sizeof *block + size);
    if (!block)
      longjmp(*arena->exhausted, 1);
    *block = (ArenaBlock){.older = arena->newest, .size = size};
    arena->newest = block;
  }
  block->used += bytes;
  return memset(block->data + block->used - bytes, 0, bytes);
}

void *arena_copy(Arena *arena, const void *data, size_t bytes) {
  void *copy = arena_allocate(arena, bytes);
  return bytes ? memcpy(copy, data, bytes) : copy;
}

void arena_clear(Arena *arena) {
  while (arena->newest) {
    ArenaBlock *older = arena->newest->older;
    free(arena->newest);
    arena->newest = older;
  }
}

void *arena_grow(Arena *arena, void *items, int count, int *capacity, size_t item_bytes) {
  if (count > INT_MAX / 2)
    longjmp(*arena->exhausted, 1);
  *capacity = count < 4 ? 8 : 2 * count;
  void *larger = arena_allocate(arena, (size_t)*capacity * item_bytes);
  return items ? memcpy(larger, items, (size_t)count * item_bytes) : larger;
}
