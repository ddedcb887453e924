/* The cuda back end: NVRTC compiles the kernels, and backend/gpu runs them on NVIDIA's driver. */
#include "backend/cuda/device.h"
#include "backend/cuda/nvrtc.h"
#include "backend/gpu/compile.h"
#include "backend/gpu/gpu.h"
#include "support/error.h"

#include <stdio.h>
#include <stdlib.h>

enum { WARP = 32, PROCESSOR_REGISTERS = 65536, CACHED_INSTRUCTIONS = 8192 };
/* Up to these sizes in bytes, a staged kernel's tables are best in constant or shared memory. */
enum { CONSTANT_TABLES = 3 << 10, SHARED_TABLES = 16 << 10 }; /* measured on sm_90 */

typedef struct {
  Gpu gpu;
  CudaArch arch;
} Cuda;

static sk_status cuda_available(sk_error *error) {
  GpuDriver driver;
  CudaDevice device;
  const sk_status status = cuda_device_open(&driver, ANY_GPU, &device, error);
  if (status != SK_OK)
    return cuda_driver_is_faulty() ? SK_ERROR_DEVICE : status;
  return nvrtc_available(device.arch.capability, error);
}

static sk_status cuda_count(int *count, sk_error *error) {
  GpuDriver driver;
  return cuda_driver_open(&driver, count, error);
}

static sk_status choose_arch(Cuda *cuda, const char *name, int gpu, sk_error *error) {
  if (*name)
    return cuda_arch_find(name, &cuda->arch, error);
  CudaDevice device;
  const sk_status status = cuda_device_open(&cuda->gpu.driver, gpu, &device, error);
  /* A plan without a GPU can be explained and printed. */
  if (status == SK_ERROR_NO_DEVICE && gpu == ANY_GPU)
    return cuda_arch_find("sm_90", &cuda->arch, error);
  TRY(status);
  cuda->arch = device.arch;
  return SK_OK;
}

static sk_status cuda_target(Kernel *kernel, const char *arch, sk_error *error) {
  Cuda *cuda = kernel->state = calloc(1, sizeof *cuda);
  if (!cuda)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  TRY(choose_arch(cuda, arch, kernel->gpu, error));
  kernel->request.machine = (Machine){.kind = MACHINE_GPU,
                                      .page_events = WARP,
                                      .warp = WARP,
                                      .thread_registers = GPU_THREAD_REGISTERS,
                                      .block_shared = cuda->arch.block_shared,
                                      .processor_shared = cuda->arch.processor_shared,
                                      .processor_registers = PROCESSOR_REGISTERS,
                                      .constant_tables = CONSTANT_TABLES,
                                      .shared_tables = SHARED_TABLES,
                                      .cached_instructions = CACHED_INSTRUCTIONS};
  snprintf(kernel->arch, sizeof kernel->arch, "sm_%d", cuda->arch.capability);
  return SK_OK;
}

static sk_status cuda_connect(Kernel *kernel, sk_error *error) {
  Cuda *cuda = kernel->state;
  CudaDevice device;
  TRY(cuda_device_open(&cuda->gpu.driver, kernel->gpu, &device, error));
  /* Machine code runs on GPUs of the same major version and the same or a later minor version. */
  const int planned = cuda->arch.capability, present = device.arch.capability;
  if (present / 10 != planned / 10 || present < planned)
    return FAIL(error, SK_ERROR_NO_DEVICE, "the plan is for sm_%d, but the GPU, %s, is sm_%d",
                planned, device.name, present);
  TRY(nvrtc_available(planned, error));
  cuda->gpu.device = device.handle;
  cuda->gpu.processors = device.processors;
  TRY(gpu_connect(&cuda->gpu, error));
  snprintf(kernel->device, sizeof kernel->device, "%s", device.name);
  return SK_OK;
}

static sk_status cuda_compile(Kernel *kernel, sk_error *error) {
  const Cuda *cuda = kernel->state;
  Rtc rtc;
  const char *source;
  TRY(nvrtc_open(&rtc, cuda->arch.capability, error));
  TRY(program_source(kernel->program, &source, error));
  return gpu_compile(kernel, &rtc, source, error);
}

static sk_status cuda_compile_other(Kernel *kernel, const RtcJob *job, void **image,
                                    sk_error *error) {
  const Cuda *cuda = kernel->state;
  Rtc rtc;
  GpuUsage usage;
  TRY(nvrtc_open(&rtc, cuda->arch.capability, error));
  return rtc_compile(&rtc, job, image, &usage, error);
}

const Backend cuda_backend = {.name = "cuda",
                              .available = cuda_available,
                              .count = cuda_count,
                              .target = cuda_target,
                              .connect = cuda_connect,
                              .compile = cuda_compile,
                              .compile_other = cuda_compile_other,
                              .load = gpu_load,
                              .evaluate = gpu_evaluate,
                              .run = gpu_run,
                              .copy = gpu_copy,
                              .destroy = gpu_destroy,
                              .place = {[SK_HOST] = &pinned_place, [SK_DEVICE] = &gpu_place}};
