/* Work on batches in host memory, spread over OpenMP threads. */
#ifndef SIGMAKIN_BACKEND_HOST_HOST_H
#define SIGMAKIN_BACKEND_HOST_HOST_H

#include "backend/pool.h"

enum { VECTOR_ALIGNMENT = 64 };

/* How many threads to use for work that takes one thread about `nanoseconds`: all of them, or
 * one. */
int host_team(const Kernel *kernel, double nanoseconds);

/* The same, for work that takes `nanoseconds_each` for each number of an array's first `events`. */
int host_team_for_numbers(const Kernel *kernel, Paged array, u64 events, double nanoseconds_each);

/* A parallel loop: `team` threads call `work` on ranges of at most `grain` of the `items`. Each
 * thread starts on the part that a static schedule would give it, which is likely in its cache, and
 * then steals from the others. */
typedef void HostWork(const void *context, u64 first, u64 count);
void host_parallel_for(int team, u64 items, u64 grain, HostWork *work, const void *context);

extern const MemorySpace host_place;

/* The functions of host_place that a GPU's pinned_place uses too. */
sk_status host_available(Kernel *kernel, size_t *bytes, sk_error *error);
sk_status host_random(Kernel *kernel, Paged random, u64 events, u64 seed, u64 first_event,
                      sk_error *error);
sk_status host_xorwow(Kernel *kernel, Paged random, u64 events, XorwowStates states,
                      sk_error *error);
sk_status host_rambo(Kernel *kernel, const RamboSetup *setup, Paged random, Paged momenta,
                     double *log_weights, u64 events, sk_error *error);
sk_status host_tally(Kernel *kernel, Paged numbers, u64 events, Tally *tally, sk_error *error);

/* Zeroes memory in parallel. On a NUMA machine, first touch then puts each part near the thread
 * that will work on it. */
void host_touch(const Kernel *kernel, void *memory, size_t bytes);

/* Scratch memory for each thread, aligned for any vector. */
typedef struct {
  PoolBuffer *buffer; /* the caller gives it back to the pool */
  size_t stride;
} Workspaces;

sk_status workspaces_take(Kernel *kernel, size_t bytes, int team, Workspaces *workspaces,
                          sk_error *error);
void *workspace_of_thread(const Workspaces *workspaces);

#endif
