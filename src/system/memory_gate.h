/* Lets threads take turns at work that needs much memory, so that its peak does not grow with their
 * number. */
#ifndef SIGMAKIN_SYSTEM_MEMORY_GATE_H
#define SIGMAKIN_SYSTEM_MEMORY_GATE_H

#include <pthread.h>
#include <stddef.h>

typedef struct {
  pthread_mutex_t lock;
  pthread_cond_t freed;
  size_t most_bytes; /* at once; less if the machine has under twice as much left */
  size_t room, taken;
} MemoryGate;

#define MEMORY_GATE(most_bytes)                                                                    \
  { PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, most_bytes, 0, 0 }

/* Waits until the bytes fit beside those of the other threads, or until there are no others. */
void memory_gate_enter(MemoryGate *gate, size_t bytes);

/* Call this once the memory is freed. */
void memory_gate_leave(MemoryGate *gate, size_t bytes);

#endif
