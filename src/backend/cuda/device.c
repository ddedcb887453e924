/* Binds libcuda.so at run time, so that the library builds and runs without CUDA. */
#include "backend/cuda/device.h"

#include "backend/gpu/gpu.h"
#include "support/error.h"
#include "system/shared_library.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { KIB = 1024 };
enum { ERROR_STUB_LIBRARY = 34, ERROR_NO_DEVICE = 100 };

/* Shared memory by architecture, for planning without the GPU. A GPU that is present is asked. */
static const CudaArch known_archs[] = {
    {70, 96 * KIB, 96 * KIB},    {75, 64 * KIB, 64 * KIB},    {80, 163 * KIB, 164 * KIB},
    {86, 99 * KIB, 100 * KIB},   {87, 163 * KIB, 164 * KIB},  {89, 99 * KIB, 100 * KIB},
    {90, 227 * KIB, 228 * KIB},  {100, 227 * KIB, 228 * KIB}, {103, 227 * KIB, 228 * KIB},
    {110, 227 * KIB, 228 * KIB}, {120, 99 * KIB, 100 * KIB},  {121, 99 * KIB, 100 * KIB},
};

enum {
  ATTRIBUTE_PROCESSORS = 16,
  ATTRIBUTE_MAJOR = 75,
  ATTRIBUTE_MINOR = 76,
  ATTRIBUTE_PROCESSOR_SHARED = 81,
  ATTRIBUTE_BLOCK_SHARED = 97
};

/* Without their suffix, the _v2 names would bind older versions, some of which have 32-bit
 * sizes. */
static const Symbol driver_symbols[] = {
    {"cuGetErrorString", offsetof(GpuDriver, error_text)},
    {"cuInit", offsetof(GpuDriver, initialise)},
    {"cuDeviceGetCount", offsetof(GpuDriver, device_count)},
    {"cuDeviceGet", offsetof(GpuDriver, device_get)},
    {"cuDeviceGetName", offsetof(GpuDriver, device_name)},
    {"cuDeviceGetAttribute", offsetof(GpuDriver, device_attribute)},
    {"cuDevicePrimaryCtxRetain", offsetof(GpuDriver, context_retain)},
    {"cuDevicePrimaryCtxRelease_v2", offsetof(GpuDriver, context_release)},
    {"cuCtxPushCurrent_v2", offsetof(GpuDriver, context_push)},
    {"cuCtxPopCurrent_v2", offsetof(GpuDriver, context_pop)},
    {"cuModuleLoadData", offsetof(GpuDriver, module_load)},
    {"cuModuleUnload", offsetof(GpuDriver, module_unload)},
    {"cuModuleGetFunction", offsetof(GpuDriver, module_function)},
    {"cuFuncGetAttribute", offsetof(GpuDriver, function_get)},
    {"cuFuncSetAttribute", offsetof(GpuDriver, function_set)},
    {"cuLaunchKernel", offsetof(GpuDriver, launch)},
    {"cuStreamCreate", offsetof(GpuDriver, stream_create)},
    {"cuStreamDestroy_v2", offsetof(GpuDriver, stream_destroy)},
    {"cuStreamSynchronize", offsetof(GpuDriver, synchronise)},
    {"cuMemGetInfo_v2", offsetof(GpuDriver, memory_info)},
    {"cuMemAlloc_v2", offsetof(GpuDriver, device_allocate)},
    {"cuMemFree_v2", offsetof(GpuDriver, device_free)},
    {"cuMemsetD8_v2", offsetof(GpuDriver, device_fill)},
    {"cuMemHostAlloc", offsetof(GpuDriver, pinned_allocate)},
    {"cuMemFreeHost", offsetof(GpuDriver, pinned_free)},
    {"cuMemcpyHtoD_v2", offsetof(GpuDriver, copy_to_device)},
    {"cuMemcpyDtoH_v2", offsetof(GpuDriver, copy_to_host)},
    {"cuMemAllocAsync", offsetof(GpuDriver, stream_allocate)},
    {"cuMemFreeAsync", offsetof(GpuDriver, stream_free)},
    {"cuMemsetD8Async", offsetof(GpuDriver, stream_fill)},
    {"cuMemcpyHtoDAsync_v2", offsetof(GpuDriver, stream_to_device)},
    {"cuMemcpyDtoHAsync_v2", offsetof(GpuDriver, stream_to_host)},
    {"cuPointerGetAttribute", offsetof(GpuDriver, pointer_attribute)},
    {"cuStreamBeginCapture_v2", offsetof(GpuDriver, capture_begin)},
    {"cuStreamEndCapture", offsetof(GpuDriver, capture_end)},
    {"cuGraphDestroy", offsetof(GpuDriver, graph_destroy)},
    {"cuGraphInstantiateWithFlags", offsetof(GpuDriver, graph_instantiate)},
    {"cuGraphLaunch", offsetof(GpuDriver, instance_launch)},
    {"cuGraphExecDestroy", offsetof(GpuDriver, instance_destroy)},
    {NULL, 0},
};

/* A GPU that is not listed gets the least shared memory of its major version. */
sk_status cuda_arch_find(const char *name, CudaArch *arch, sk_error *error) {
  const bool is_numbered =
      fnmatch("sm_[1-9][0-9]", name, 0) == 0 || fnmatch("sm_[1-9][0-9][0-9]", name, 0) == 0;
  const int capability = is_numbered ? (int)strtol(name + strlen("sm_"), NULL, 10) : 0;
  const CudaArch *nearest = NULL;
  for (size_t i = 0; i < sizeof known_archs / sizeof *known_archs; i++) {
    const CudaArch *known = &known_archs[i];
    if (known->capability == capability) {
      nearest = known;
      break;
    }
    if (known->capability / 10 == capability / 10 &&
        (!nearest || known->block_shared < nearest->block_shared))
      nearest = known;
  }
  if (!nearest)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "unknown arch '%s' for the cuda back end: use one from sm_70 to sm_129, or none "
                "for the GPU at hand",
                name);
  *arch = *nearest;
  arch->capability = capability;
  return SK_OK;
}

static int describe(const GpuDriver *driver, CudaDevice *device) {
  int major = 0, minor = 0;
  const struct {
    int attribute, *value;
  } queries[] = {{ATTRIBUTE_MAJOR, &major},
                 {ATTRIBUTE_MINOR, &minor},
                 {ATTRIBUTE_PROCESSORS, &device->processors},
                 {ATTRIBUTE_BLOCK_SHARED, &device->arch.block_shared},
                 {ATTRIBUTE_PROCESSOR_SHARED, &device->arch.processor_shared}};
  int code = driver->device_name(device->name, sizeof device->name, device->handle);
  for (size_t i = 0; !code && i < sizeof queries / sizeof *queries; i++)
    code = driver->device_attribute(queries[i].value, queries[i].attribute, device->handle);
  device->arch.capability = 10 * major + minor;
  return code;
}

int cuda_driver_version(void) {
  static const Symbol symbols[] = {{"cuDriverGetVersion", 0}, {NULL, 0}};
  int (*ask)(int *version), version = 0;
  return !shared_library_bind("libcuda.so.1", symbols, &ask) && ask(&version) == 0 ? version : 0;
}

bool cuda_driver_is_faulty(void) {
  GpuDriver driver;
  if (shared_library_bind("libcuda.so.1", driver_symbols, &driver))
    return cuda_driver_version() > 0; /* it is there, but too old to have all the functions */
  const int code = driver.initialise(0);
  return code && code != ERROR_NO_DEVICE && code != ERROR_STUB_LIBRARY;
}

sk_status cuda_driver_open(GpuDriver *driver, int *count, sk_error *error) {
  *driver = (GpuDriver){0}; /* the entry points that only HIP has must be NULL */
  const char *failure = shared_library_bind("libcuda.so.1", driver_symbols, driver);
  if (failure)
    return FAIL(error, SK_ERROR_NO_DEVICE, "no GPU: cannot load NVIDIA's driver (%s)", failure);
  int code = driver->initialise(0);
  if (!code)
    code = driver->device_count(count);
  if (code)
    return FAIL(error, SK_ERROR_NO_DEVICE, "no GPU: NVIDIA's driver reports '%s' (error %d)",
                gpu_error_text(driver, code), code);
  if (*count == 0)
    return FAIL(error, SK_ERROR_NO_DEVICE, "no GPU: NVIDIA's driver sees none");
  return SK_OK;
}

sk_status cuda_device_open(GpuDriver *driver, int number, CudaDevice *device, sk_error *error) {
  int count;
  TRY(cuda_driver_open(driver, &count, error));
  if (number >= count)
    return FAIL(error, SK_ERROR_NO_DEVICE,
                "there is no GPU %d: NVIDIA's driver sees %d, and the first is number 0", number,
                count);
  int code = driver->device_get(&device->handle, number == ANY_GPU ? 0 : number);
  if (!code)
    code = describe(driver, device);
  return gpu_check(driver, code, "describe itself", error);
}
