/* A few workspaces in global memory, which the threads and kernels of a job share on one GPU.
 *
 * Such a workspace takes up to 2 GB. One for each thread's launch could exhaust the GPU, and the
 * driver takes longer to map it than most launches take. These kernels fill the GPU by themselves,
 * so it costs nothing that only a few run at once. */
#ifndef SIGMAKIN_BACKEND_GPU_WORKSPACES_H
#define SIGMAKIN_BACKEND_GPU_WORKSPACES_H

#include "backend/gpu/gpu.h"

typedef struct {
  pthread_mutex_t lock;
  Bytes memory;
} SharedWorkspace;

enum { SHARED_WORKSPACES = 3 };

typedef struct {
  SharedWorkspace at[SHARED_WORKSPACES];
  atomic_uint turn;
} SharedWorkspaces;

void workspaces_init(SharedWorkspaces *all);

/* Waits for a workspace that suits the kernel, or gives NULL if that needs none. */
sk_status workspaces_borrow(SharedWorkspaces *all, const Kernel *kernel, SharedWorkspace **taken,
                            sk_error *error);

/* The work in it must have finished. `taken` may be NULL. */
void workspaces_return(SharedWorkspace *taken);

static inline Bytes workspace_memory(const SharedWorkspace *taken) {
  return taken ? taken->memory : (Bytes){0};
}

/* The caller must have entered the GPU. */
void workspaces_destroy(SharedWorkspaces *all, const GpuDriver *driver);

#endif
