#include "backend/pool.h"

#include "support/error.h"

#include <stdlib.h>

static Block *take_idle(Pool *pool) {
  pthread_mutex_lock(&pool->lock);
  Block *block = pool->idle;
  if (block)
    pool->idle = block->next;
  pthread_mutex_unlock(&pool->lock);
  return block;
}

static void discard(Kernel *kernel, Block *block) {
  kernel->pool.place->release(kernel, block->memory);
  free(block);
}

sk_status pool_take(Kernel *kernel, size_t bytes, Block **block, sk_error *error) {
  Block *found = take_idle(&kernel->pool);
  if (found && found->bytes >= bytes) {
    *block = found;
    return SK_OK;
  }
  /* A small one is replaced, so that there are never more blocks than calls have overlapped. */
  if (found)
    discard(kernel, found);
  Block *made = malloc(sizeof *made);
  if (!made)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  made->bytes = bytes;
  const sk_status status = kernel->pool.place->allocate(kernel, bytes, &made->memory, error);
  if (status == SK_OK)
    *block = made;
  else
    free(made);
  return status;
}

void pool_give_back(Kernel *kernel, Block *block) {
  Pool *pool = &kernel->pool;
  pthread_mutex_lock(&pool->lock);
  block->next = pool->idle;
  pool->idle = block;
  pthread_mutex_unlock(&pool->lock);
}

void pool_clear(Kernel *kernel) {
  for (Block *block; (block = take_idle(&kernel->pool));)
    discard(kernel, block);
}
