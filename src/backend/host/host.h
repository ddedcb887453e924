/* Work on batches in host memory, spread over OpenMP threads. */
#ifndef SIGMAKIN_BACKEND_HOST_HOST_H
#define SIGMAKIN_BACKEND_HOST_HOST_H

#include "backend/pool.h"

enum { VECTOR_ALIGNMENT = 64 };

/* The threads for work that takes one thread about `nanoseconds`: all, or only the caller. */
int host_team(const Kernel *kernel, double nanoseconds);

/* The same, for work on each number of an array's first `events`. */
int host_team_for_numbers(const Kernel *kernel, Paged array, u64 events, double nanoseconds_each);

/* Calls `work` for runs of at most `run` of `items`, in a team of threads. Each thread starts on
 * the part that a static schedule gives it, which is in its cache, and then helps the others. */
typedef void HostWork(const void *context, u64 first, u64 count);
void host_share(int team, u64 items, u64 run, HostWork *work, const void *context);

extern const Place host_place;

/* The parts of host_place that also serve a GPU's pinned memory. */
sk_status host_available(Kernel *kernel, size_t *bytes, sk_error *error);
sk_status host_random(Kernel *kernel, Paged random, u64 events, u64 seed, u64 first_event,
                      sk_error *error);
sk_status host_xorwow(Kernel *kernel, Paged random, u64 events, XorwowStates states,
                      sk_error *error);
sk_status host_rambo(Kernel *kernel, const RamboSetup *setup, Paged random, Paged momenta,
                     double *log_weights, u64 events, sk_error *error);
sk_status host_tally(Kernel *kernel, Paged numbers, u64 events, Tally *tally, sk_error *error);

/* Zeroes memory with each thread taking one part, which the system then places near that thread. */
void host_touch(const Kernel *kernel, void *memory, size_t bytes);

/* Scratch memory for each thread, aligned for any vector. */
typedef struct {
  Block *block; /* goes back to the pool */
  size_t stride;
} Workspaces;

sk_status workspaces_take(Kernel *kernel, size_t bytes, int team, Workspaces *workspaces,
                          sk_error *error);
void *workspace_of_thread(const Workspaces *workspaces);

#endif
