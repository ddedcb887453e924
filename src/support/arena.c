#include "support/arena.h"

#include <limits.h>
#include <stdbool.h>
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
  /* calloc leaves a large block's pages untouched, so those that are never used cost nothing. */
  const bool is_large = bytes > BLOCK_BYTES;
  if (!block || bytes > block->size - block->used) {
    const size_t size = is_large ? bytes : BLOCK_BYTES;
    block = is_large ? calloc(1, sizeof *block + size) : malloc(sizeof *block + size);
    if (!block)
      longjmp(*arena->exhausted, 1);
    *block = (ArenaBlock){.older = arena->newest, .size = size};
    arena->newest = block;
  }
  void *start = block->data + block->used;
  block->used += bytes;
  return is_large ? start : memset(start, 0, bytes);
}

void *arena_copy(Arena *arena, const void *data, size_t bytes) {
  void *copy = arena_allocate(arena, bytes);
  return bytes ? memcpy(copy, data, bytes) : copy;
}

Arena *arena_nest(Arena *outer) {
  Arena *nested = NEW(outer, Arena, 1);
  *nested = (Arena){.exhausted = outer->exhausted, .sibling = outer->nested};
  return outer->nested = nested;
}

void arena_clear(Arena *arena) {
  for (; arena->nested; arena->nested = arena->nested->sibling)
    arena_clear(arena->nested);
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
