/* The pool is a linked list of idle buffers behind a mutex. */
#include "backend/pool.h"

#include "support/error.h"

#include <stdlib.h>

static PoolBuffer *take_idle(Pool *pool) {
  pthread_mutex_lock(&pool->lock);
  PoolBuffer *buffer = pool->idle;
  if (buffer)
    pool->idle = buffer->next;
  pthread_mutex_unlock(&pool->lock);
  return buffer;
}

static void discard(Kernel *kernel, PoolBuffer *buffer) {
  kernel->pool.place->release(kernel, buffer->memory);
  free(buffer);
}

sk_status pool_take(Kernel *kernel, size_t bytes, PoolBuffer **buffer, sk_error *error) {
  PoolBuffer *found = take_idle(&kernel->pool);
  if (found && found->bytes >= bytes) {
    *buffer = found;
    return SK_OK;
  }
  /* A buffer that is too small is freed, so the pool never has more buffers than there have been
   * concurrent calls. */
  if (found)
    discard(kernel, found);
  PoolBuffer *made = malloc(sizeof *made);
  if (!made)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  made->bytes = bytes;
  const sk_status status = kernel->pool.place->allocate(kernel, bytes, &made->memory, error);
  if (status == SK_OK)
    *buffer = made;
  else
    free(made);
  return status;
}

void pool_give_back(Kernel *kernel, PoolBuffer *buffer) {
  Pool *pool = &kernel->pool;
  pthread_mutex_lock(&pool->lock);
  buffer->next = pool->idle;
  pool->idle = buffer;
  pthread_mutex_unlock(&pool->lock);
}

void pool_clear(Kernel *kernel) {
  for (PoolBuffer *buffer; (buffer = take_idle(&kernel->pool));)
    discard(kernel, buffer);
}
