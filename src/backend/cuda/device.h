/* NVIDIA's driver, and what the planner must know of a GPU, at hand or only named. */
#ifndef SIGMAKIN_BACKEND_CUDA_DEVICE_H
#define SIGMAKIN_BACKEND_CUDA_DEVICE_H

#include "backend/gpu/driver.h"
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

/* The CUDA version that the driver is for, as 12040 for 12.4; 0 without one. Starts no GPU. */
int cuda_driver_version(void);

/* Whether a driver is installed that does not work, for another reason than that it has no GPU. */
bool cuda_driver_is_faulty(void);

/* Loads the driver and counts the visible GPUs. None is SK_ERROR_NO_DEVICE. */
sk_status cuda_driver_open(GpuDriver *driver, int *count, sk_error *error);

/* Loads the driver and describes GPU `number`, which may be ANY_GPU, or gives SK_ERROR_NO_DEVICE.
 */
sk_status cuda_device_open(GpuDriver *driver, int number, CudaDevice *device, sk_error *error);

#endif
