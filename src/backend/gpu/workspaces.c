#include "backend/gpu/workspaces.h"

#include "support/error.h"

void workspaces_init(SharedWorkspaces *all) {
  for (int k = 0; k < SHARED_WORKSPACES; k++)
    pthread_mutex_init(&all->at[k].lock, NULL);
}

static int enlarge(const GpuDriver *driver, Bytes *memory, size_t bytes) {
  if (memory->data)
    driver->device_free(memory->data);
  *memory = (Bytes){0};
  void *data;
  const int code = driver->device_allocate(&data, bytes);
  if (!code)
    *memory = (Bytes){data, bytes};
  return code;
}

static sk_status fit(const Kernel *kernel, Bytes *memory, sk_error *error) {
  const Gpu *gpu = kernel->state;
  const size_t bytes = gpu_most_scratch_bytes(kernel);
  if (bytes <= memory->size)
    return SK_OK;
  int caller;
  TRY(gpu_enter(gpu, &caller, error));
  return gpu_leave(gpu, caller, enlarge(&gpu->driver, memory, bytes), "allocate a workspace",
                   error);
}

sk_status workspaces_borrow(SharedWorkspaces *all, const Kernel *kernel, SharedWorkspace **taken,
                            sk_error *error) {
  *taken = NULL;
  if (!program_info(kernel->program)->block_global)
    return SK_OK;
  SharedWorkspace *own = &all->at[all->turn++ % SHARED_WORKSPACES];
  pthread_mutex_lock(&own->lock);
  const sk_status status = fit(kernel, &own->memory, error);
  if (status == SK_OK)
    *taken = own;
  else
    workspaces_return(own);
  return status;
}

void workspaces_return(SharedWorkspace *taken) {
  if (taken)
    pthread_mutex_unlock(&taken->lock);
}

void workspaces_destroy(SharedWorkspaces *all, const GpuDriver *driver) {
  for (SharedWorkspace *own = all->at; own < all->at + SHARED_WORKSPACES; own++) {
    if (own->memory.data)
      driver->device_free(own->memory.data);
    pthread_mutex_destroy(&own->lock);
  }
}
