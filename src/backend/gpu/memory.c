/* Allocates and copies memory through the GPU's driver. */
#include "backend/gpu/memory.h"

#include "backend/host/host.h"
#include "support/error.h"

sk_status gpu_copy(Kernel *kernel, sk_place destination, void *to, const void *from, size_t bytes,
                   sk_error *error) {
  Gpu *gpu = kernel->state;
  int caller;
  TRY(gpu_enter(gpu, &caller, error));
  const int code = destination == SK_DEVICE ? gpu->driver.copy_to_device(to, from, bytes)
                                            : gpu->driver.copy_to_host(to, from, bytes);
  return gpu_leave(gpu, caller, code, "copy memory", error);
}

sk_status gpu_available(Kernel *kernel, size_t *bytes, sk_error *error) {
  Gpu *gpu = kernel->state;
  size_t total;
  int caller;
  TRY(gpu_enter(gpu, &caller, error));
  return gpu_leave(gpu, caller, gpu->driver.memory_info(bytes, &total), "tell its free memory",
                   error);
}

sk_status gpu_allocate(Kernel *kernel, size_t bytes, void **memory, sk_error *error) {
  Gpu *gpu = kernel->state;
  int caller;
  TRY(gpu_enter(gpu, &caller, error));
  int code = gpu->driver.device_allocate(memory, bytes);
  if (!code) {
    code = gpu->driver.device_fill(*memory, 0, bytes);
    if (!code)
      code = gpu->driver.synchronise(NULL);
    if (code)
      gpu->driver.device_free(*memory);
  }
  return gpu_leave(gpu, caller, code, "allocate memory for the events", error);
}

void gpu_release(Kernel *kernel, void *memory) {
  Gpu *gpu = kernel->state;
  int caller;
  if (gpu_enter(gpu, &caller, NULL) == SK_OK)
    gpu_leave(gpu, caller, gpu->driver.device_free(memory), "free memory", NULL);
}

sk_status gpu_allocate_pinned(Kernel *kernel, size_t bytes, void **memory, sk_error *error) {
  Gpu *gpu = kernel->state;
  int caller;
  TRY(gpu_enter(gpu, &caller, error));
  TRY(gpu_leave(gpu, caller, gpu->driver.pinned_allocate(memory, bytes, 0),
                "pin host memory for the batch", error));
  host_touch(kernel, *memory, bytes);
  return SK_OK;
}

void gpu_release_pinned(Kernel *kernel, void *memory) {
  Gpu *gpu = kernel->state;
  int caller;
  if (gpu_enter(gpu, &caller, NULL) == SK_OK)
    gpu_leave(gpu, caller, gpu->driver.pinned_free(memory), "free pinned memory", NULL);
}

bool gpu_is_pageable(const GpuDriver *driver, const void *memory) {
  unsigned type;
  return driver->pointer_attribute &&
         driver->pointer_attribute(&type, POINTER_MEMORY_TYPE, memory) == DRIVER_INVALID_VALUE;
}
