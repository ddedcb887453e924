/* Scratch memory that a kernel keeps between calls. Calls that overlap each get a block. */
#ifndef SIGMAKIN_BACKEND_POOL_H
#define SIGMAKIN_BACKEND_POOL_H

#include "backend/backend.h"

struct Block {
  Block *next;
  size_t bytes;
  void *memory;
};

/* A block of at least `bytes`, at the kernel's scratch place, with any contents. */
sk_status pool_take(Kernel *kernel, size_t bytes, Block **block, sk_error *error);
void pool_give_back(Kernel *kernel, Block *block);

/* No block may be out. */
void pool_clear(Kernel *kernel);

#endif
