/* Device memory, and pinned host memory, which the GPU can copy to and from at full speed. */
#ifndef SIGMAKIN_BACKEND_GPU_MEMORY_H
#define SIGMAKIN_BACKEND_GPU_MEMORY_H

#include "backend/gpu/gpu.h"

/* These five are the memory functions of gpu_place and pinned_place; see backend.h. */
sk_status gpu_available(Kernel *kernel, size_t *bytes, sk_error *error);
sk_status gpu_allocate(Kernel *kernel, size_t bytes, void **memory, sk_error *error);
void gpu_release(Kernel *kernel, void *memory);
sk_status gpu_allocate_pinned(Kernel *kernel, size_t bytes, void **memory, sk_error *error);
void gpu_release_pinned(Kernel *kernel, void *memory);

/* Whether `memory` is ordinary host memory, which the driver neither allocated nor pinned. Only
 * CUDA's driver is asked, so with HIP the answer is always false. */
bool gpu_is_pageable(const GpuDriver *driver, const void *memory);

#endif
