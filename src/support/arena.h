/* Memory that is freed all at once, and arrays that grow in it. */
#ifndef SIGMAKIN_SUPPORT_ARENA_H
#define SIGMAKIN_SUPPORT_ARENA_H

#include <setjmp.h>
#include <stddef.h>

typedef struct ArenaBlock ArenaBlock;

/* When memory runs out, allocation jumps to `exhausted`, so that no pass checks for it. */
typedef struct Arena {
  jmp_buf *exhausted;
  ArenaBlock *newest;
  struct Arena *nested, *sibling; /* the list of those from arena_nest */
} Arena;

/* Zeroed, and aligned for any type. */
void *arena_allocate(Arena *arena, size_t bytes) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *data, size_t bytes) __attribute__((returns_nonnull));

/* Frees everything. The arena can be used again. */
void arena_clear(Arena *arena);

/* Returns an arena for working data, which the caller clears once that is done with. If memory runs
 * out before then, it is freed with `outer`. */
Arena *arena_nest(Arena *outer) __attribute__((returns_nonnull));

/* A copy of `count` items with room for more. */
void *arena_grow(Arena *arena, void *items, int count, int *capacity, size_t item_bytes)
    __attribute__((returns_nonnull));

#define NEW(arena, type, count) ((type *)arena_allocate(arena, sizeof(type) * (size_t)(count)))

#define ARRAY(type)                                                                                \
  struct {                                                                                         \
    type *at;                                                                                      \
    int count, capacity;                                                                           \
  }

#define PUSH(arena, array, ...)                                                                    \
  do {                                                                                             \
    if (!(array).at || (array).count == (array).capacity)                                          \
      (array).at =                                                                                 \
          arena_grow(arena, (array).at, (array).count, &(array).capacity, sizeof *(array).at);     \
    (array).at[(array).count] = (__VA_ARGS__);                                                     \
    (array).count++;                                                                               \
  } while (0)

typedef ARRAY(int) Integers;

#endif
