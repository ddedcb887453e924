#include "system/memory_gate.h"

#include "system/available_memory.h"

#include <malloc.h>

void memory_gate_enter(MemoryGate *gate, size_t bytes) {
  pthread_mutex_lock(&gate->lock);
  while (gate->taken && gate->taken + bytes > gate->room)
    pthread_cond_wait(&gate->freed, &gate->lock);
  if (!gate->taken) {
    const size_t half = available_memory("") / 2;
    gate->room = half < gate->most_bytes ? half : gate->most_bytes;
  }
  gate->taken += bytes;
  pthread_mutex_unlock(&gate->lock);
}

/* malloc keeps what a thread has freed for that thread, where it would be of no use to the next. */
void memory_gate_leave(MemoryGate *gate, size_t bytes) {
  enum { WORTH_RETURNING = 200000000 };
  if (bytes > WORTH_RETURNING)
    malloc_trim(0);
  pthread_mutex_lock(&gate->lock);
  gate->taken -= bytes;
  pthread_cond_broadcast(&gate->freed);
  pthread_mutex_unlock(&gate->lock);
}
