/* Loads NVIDIA's driver, and gives the planner the limits of a GPU that is present or only
 * named. */
#ifndef SIGMAKIN_BACKEND_CUDA_DEVICE_H
#define SIGMAKIN_BACKEND_CUDA_DEVICE_H

#include "backend/gpu/driver.h"
#include "sigmakin.h"

typedef struct {
  int capability; /* 90 for sm_90 */
  /* The most bytes of shared memory for one block, and for all blocks on a multiprocessor. */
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

/* The driver's CUDA version, such as 12040 for 12.4, or 0 if there is no driver. It does not
 * initialise a GPU. */
int cuda_driver_version(void);

/* Whether a driver is installed but does not work. Having no GPU does not count as a fault. */
bool cuda_driver_is_faulty(void);

/* Loads the driver and counts the visible GPUs. Fails with SK_ERROR_NO_DEVICE if there is none. */
sk_status cuda_driver_open(GpuDriver *driver, int *count, sk_error *error);

/* Loads the driver and describes GPU `number`, which may be ANY_GPU. Fails with SK_ERROR_NO_DEVICE
 * if there is no such GPU. */
sk_status cuda_device_open(GpuDriver *driver, int number, CudaDevice *device, sk_error *error);

#endif
