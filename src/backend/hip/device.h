/* Loads AMD's HIP runtime, and describes the GPUs that it sees. */
#ifndef SIGMAKIN_BACKEND_HIP_DEVICE_H
#define SIGMAKIN_BACKEND_HIP_DEVICE_H

#include "backend/gpu/driver.h"
#include "system/library_search.h"

/* Where ROCm is installed, if the loader does not find it. */
extern const LibraryFolders rocm_folders[];

/* hipDeviceProp_t as HIP 5 lays it out. In later versions, the symbol hipGetDeviceProperties keeps
 * this layout, and the new layout has a symbol of another name. */
typedef struct {
  char name[256];
  size_t memory_bytes, block_shared;
  char unused[124];
  char arch[256]; /* such as "gfx90a:sramecc+:xnack-" */
  char rest[1396];
} HipProperties;

typedef struct {
  int handle;
  char name[256], arch[32];
  int block_shared;
} HipDevice;

/* Loads the runtime and counts the visible GPUs. Fails with SK_ERROR_NO_DEVICE if there is none. */
sk_status hip_device_count(int *count, sk_error *error);

/* Loads the runtime and describes GPU `number`, which may be ANY_GPU. Fails with SK_ERROR_NO_DEVICE
 * if there is no such GPU. */
sk_status hip_device_open(GpuDriver *driver, int number, HipDevice *device, sk_error *error);

#endif
