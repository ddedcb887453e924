/* Binds libamdhip64.so at run time, so that the library builds and runs without ROCm. */
#include "backend/hip/device.h"

#include "backend/gpu/gpu.h"
#include "support/error.h"

#include <stdio.h>
#include <string.h>

const LibraryFolders rocm_folders[] = {{"ROCM_PATH", "/lib"},
                                       {"CONDA_PREFIX", "/lib"},
                                       {NULL, "/opt/rocm/lib"},
                                       {NULL, "/opt/rocm-*/lib"},
                                       {NULL, NULL}};

typedef struct {
  GpuDriver driver;
  int (*properties)(HipProperties *properties, int device);
} HipRuntime;

static const Symbol runtime_symbols[] = {
    {"hipGetErrorString", offsetof(HipRuntime, driver.error_string)},
    {"hipInit", offsetof(HipRuntime, driver.initialise)},
    {"hipGetDevice", offsetof(HipRuntime, driver.current_device)},
    {"hipSetDevice", offsetof(HipRuntime, driver.select_device)},
    {"hipModuleLoadData", offsetof(HipRuntime, driver.module_load)},
    {"hipModuleUnload", offsetof(HipRuntime, driver.module_unload)},
    {"hipModuleGetFunction", offsetof(HipRuntime, driver.module_function)},
    {"hipFuncGetAttribute", offsetof(HipRuntime, driver.function_get)},
    {"hipModuleLaunchKernel", offsetof(HipRuntime, driver.launch)},
    {"hipStreamCreateWithFlags", offsetof(HipRuntime, driver.stream_create)},
    {"hipStreamDestroy", offsetof(HipRuntime, driver.stream_destroy)},
    {"hipStreamSynchronize", offsetof(HipRuntime, driver.synchronise)},
    {"hipMemGetInfo", offsetof(HipRuntime, driver.memory_info)},
    {"hipMalloc", offsetof(HipRuntime, driver.device_allocate)},
    {"hipFree", offsetof(HipRuntime, driver.device_free)},
    {"hipMemsetD8", offsetof(HipRuntime, driver.device_fill)},
    {"hipHostMalloc", offsetof(HipRuntime, driver.pinned_allocate)},
    {"hipHostFree", offsetof(HipRuntime, driver.pinned_free)},
    {"hipMemcpyHtoD", offsetof(HipRuntime, driver.copy_to_device)},
    {"hipMemcpyDtoH", offsetof(HipRuntime, driver.copy_to_host)},
    {"hipMallocAsync", offsetof(HipRuntime, driver.stream_allocate)},
    {"hipFreeAsync", offsetof(HipRuntime, driver.stream_free)},
    {"hipMemsetD8Async", offsetof(HipRuntime, driver.stream_fill)},
    {"hipMemcpyHtoDAsync", offsetof(HipRuntime, driver.stream_to_device)},
    {"hipMemcpyDtoHAsync", offsetof(HipRuntime, driver.stream_to_host)},
    {"hipGetDeviceCount", offsetof(HipRuntime, driver.device_count)},
    {"hipGetDeviceProperties", offsetof(HipRuntime, properties)},
    {NULL, 0},
};

static sk_status describe(const HipRuntime *runtime, int number, HipDevice *device,
                          sk_error *error) {
  HipProperties properties = {0};
  TRY(gpu_check(&runtime->driver, runtime->properties(&properties, number), "describe itself",
                error));
  *device = (HipDevice){.handle = number, .block_shared = (int)properties.block_shared};
  snprintf(device->name, sizeof device->name, "%.255s", properties.name);
  /* Features such as ":xnack-" are dropped. Code compiled without them runs with either setting. */
  snprintf(device->arch, sizeof device->arch, "%.*s", (int)strcspn(properties.arch, ":"),
           properties.arch);
  return SK_OK;
}

static sk_status open_runtime(HipRuntime *runtime, int *count, sk_error *error) {
  static const char *const files[] = {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5",
                                      "libamdhip64.so", NULL};
  static const LibrarySearch search = {"libamdhip64.so, the HIP runtime",
                                       "ROCm 5.2 or later",
                                       "SIGMAKIN_HIP",
                                       files,
                                       rocm_folders,
                                       NULL};
  sk_error missing;
  if (!library_search(&search, runtime_symbols, runtime, &missing))
    return FAIL(error, SK_ERROR_NO_DEVICE, "no AMD GPU: %s", missing.message);
  const GpuDriver *driver = &runtime->driver;
  int code = driver->device_count(count);
  if (!code && *count == 0)
    return FAIL(error, SK_ERROR_NO_DEVICE, "no AMD GPU: the HIP runtime sees none");
  if (!code)
    code = driver->initialise(0);
  if (code)
    return FAIL(error, SK_ERROR_NO_DEVICE, "no AMD GPU: the HIP runtime reports '%s' (error %d)",
                gpu_error_text(driver, code), code);
  return SK_OK;
}

sk_status hip_device_count(int *count, sk_error *error) {
  HipRuntime runtime = {0};
  return open_runtime(&runtime, count, error);
}

sk_status hip_device_open(GpuDriver *driver, int number, HipDevice *device, sk_error *error) {
  HipRuntime runtime = {0};
  int count = 0;
  TRY(open_runtime(&runtime, &count, error));
  *driver = runtime.driver;
  if (number >= count)
    return FAIL(error, SK_ERROR_NO_DEVICE,
                "there is no GPU %d: the HIP runtime sees %d, and the first is number 0", number,
                count);
  return describe(&runtime, number == ANY_GPU ? 0 : number, device, error);
}
