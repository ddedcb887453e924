/* NVIDIA's driver, and what the planner must know of a GPU, at hand or only named. */
#ifndef SIGMAKIN_BACKEND_CUDA_DEVICE_H
#define SIGMAKIN_BACKEND_CUDA_DEVICE_H

#include "backend/gpu_driver.h"
#include "sigmakin.h"

typedef struct {
  int capability; /* 90 for sm_90 */
  int block_shared, processor_shared;
} CudaArch;

typedef struct {
  int handle;
  CudaArch arch;
  int processors;
  char name[256];
} CudaDevice;

/* Looks up a name such as "sm_90". */
sk_status cuda_arch_find(const char *name, CudaArch *arch, sk_error *error);

/* Loads the driver and describes the first visible GPU, or gives SK_ERROR_NO_DEVICE. */
sk_status cuda_device_open(GpuDriver *driver, CudaDevice *device, sk_error *error);

#endif
