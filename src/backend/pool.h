/* Scratch memory that a kernel keeps between calls. Concurrent calls each get their own buffer. */
#ifndef SIGMAKIN_BACKEND_POOL_H
#define SIGMAKIN_BACKEND_POOL_H

#include "backend/backend.h"

struct PoolBuffer {
  PoolBuffer *next;
  size_t bytes;
  void *memory;
};

/* Gives a buffer of at least `bytes` in the pool's memory space. Its contents are undefined. */
sk_status pool_take(Kernel *kernel, size_t bytes, PoolBuffer **buffer, sk_error *error);
void pool_give_back(Kernel *kernel, PoolBuffer *buffer);

/* Frees all buffers. Every one must have been given back. */
void pool_clear(Kernel *kernel);

#endif
