/* The cuda back end: NVRTC compiles, and NVIDIA's driver runs what gpu.c asks for. */
#include "backend/cuda.h"

#include "backend/cuda_device.h"
#include "backend/gpu.h"
#include "support/error.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WARP = 32, THREAD_REGISTERS = 255 };

extern const char embedded_gpu_batch[], embedded_portable[], embedded_layout[],
    embedded_elementary[], embedded_philox[], embedded_rambo[], embedded_tally[];

typedef struct {
  Gpu gpu;
  CudaArch arch;
} Cuda;

sk_status cuda_available(sk_error *error) {
  GpuDriver driver;
  CudaDevice device;
  Nvrtc nvrtc;
  int target;
  TRY(cuda_device_open(&driver, &device, error));
  TRY(nvrtc_open(&nvrtc, error));
  return nvrtc_target(&nvrtc, device.arch.capability, &target, error);
}

static sk_status choose_arch(Cuda *cuda, const char *name, sk_error *error) {
  if (*name)
    return cuda_arch_find(name, &cuda->arch, error);
  CudaDevice device;
  const sk_status status = cuda_device_open(&cuda->gpu.driver, &device, error);
  if (status == SK_ERROR_NO_DEVICE) /* the kernel can still be explained and printed */
    return cuda_arch_find("sm_90", &cuda->arch, error);
  TRY(status);
  cuda->arch = device.arch;
  return SK_OK;
}

static sk_status cuda_target(Kernel *kernel, const char *arch, sk_error *error) {
  Cuda *cuda = kernel->state = calloc(1, sizeof *cuda);
  if (!cuda)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  TRY(choose_arch(cuda, arch, error));
  kernel->request.machine = (Machine){.kind = MACHINE_GPU,
                                      .page_events = WARP,
                                      .warp = WARP,
                                      .thread_registers = THREAD_REGISTERS,
                                      .block_shared = cuda->arch.block_shared,
                                      .processor_shared = cuda->arch.processor_shared,
                                      .processor_registers = 65536};
  snprintf(kernel->arch, sizeof kernel->arch, "sm_%d", cuda->arch.capability);
  return SK_OK;
}

static sk_status cuda_connect(Kernel *kernel, sk_error *error) {
  Cuda *cuda = kernel->state;
  CudaDevice device;
  TRY(cuda_device_open(&cuda->gpu.driver, &device, error));
  /* Machine code runs within its major version, from its minor version on. */
  const int planned = cuda->arch.capability, present = device.arch.capability;
  if (present / 10 != planned / 10 || present < planned)
    return FAIL(error, SK_ERROR_NO_DEVICE, "the plan is for sm_%d, but the GPU, %s, is sm_%d",
                planned, device.name, present);
  cuda->gpu.device = device.handle;
  TRY(gpu_connect(&cuda->gpu, error));
  snprintf(kernel->device, sizeof kernel->device, "%s", device.name);
  return SK_OK;
}

sk_status cuda_compile_batch_kernels(const Nvrtc *nvrtc, const Request *request, int capability,
                                     void **image, GpuUsage *usage, sk_error *error) {
  char source[256];
  snprintf(source, sizeof source,
           "#define LEGS %d\n#define OUTGOING %d\n#define REAL_BYTES %d\n#define PAGE_EVENTS %d\n"
           "#define BLOCK_THREADS %d\n#include \"backend/gpu_batch.inc\"\n",
           request->process.legs, request->process.legs - request->process.incoming,
           request->real_bytes, request->machine.page_events, BATCH_BLOCK_THREADS);
  static const char *const names[] = {
      "backend/gpu_batch.inc", "backend/tally.h",  "rambo/elementary.h", "rambo/layout.h",
      "rambo/philox.h",        "rambo/portable.h", "rambo/rambo.h"};
  static const char *const headers[] = {embedded_gpu_batch, embedded_tally,  embedded_elementary,
                                        embedded_layout,    embedded_philox, embedded_portable,
                                        embedded_rambo};
  const NvrtcJob job = {.name = "sigmakin_batch.cu",
                        .source = source,
                        .header_count = sizeof names / sizeof *names,
                        .headers = headers,
                        .header_names = names,
                        .contract = false,
                        .capability = capability};
  return nvrtc_compile(nvrtc, &job, image, usage, error);
}

/* "g g > t t~" becomes "gg_ttx.cu", in MadGraph's manner. */
static void name_file(const Process *process, char *name) {
  static const char signs[] = ">~+-", letters[] = "_xpm";
  for (const char *c = process->text; *c; c++) {
    const char *sign = strchr(signs, *c);
    if (sign)
      *name++ = letters[sign - signs];
    else if (isalnum((unsigned char)*c))
      *name++ = *c;
  }
  memcpy(name, ".cu", sizeof ".cu");
}

static sk_status cuda_compile(Kernel *kernel, sk_error *error) {
  Cuda *cuda = kernel->state;
  Gpu *gpu = &cuda->gpu;
  Nvrtc nvrtc;
  GpuUsage usage;
  TRY(nvrtc_open(&nvrtc, error));
  if (!gpu->batch.image)
    TRY(cuda_compile_batch_kernels(&nvrtc, &kernel->request, cuda->arch.capability,
                                   &gpu->batch.image, &usage, error));
  char name[sizeof kernel->request.process.text + sizeof ".cu"];
  name_file(&kernel->request.process, name);
  NvrtcJob job = {.name = name, .contract = true, .capability = cuda->arch.capability};
  TRY(program_source(kernel->program, &job.source, error));
  TRY(nvrtc_compile(&nvrtc, &job, &gpu->process.image, &usage, error));
  kernel->registers = usage.registers;
  kernel->spill_bytes = usage.spill_bytes;
  snprintf(kernel->compiler, sizeof kernel->compiler, "NVRTC %d.%d", nvrtc.major, nvrtc.minor);
  return SK_OK;
}

const Backend cuda_backend = {.name = "cuda",
                              .target = cuda_target,
                              .connect = cuda_connect,
                              .compile = cuda_compile,
                              .load = gpu_load,
                              .evaluate = gpu_evaluate,
                              .copy = gpu_copy,
                              .destroy = gpu_destroy,
                              .place = {[SK_HOST] = &pinned_place, [SK_DEVICE] = &gpu_place}};
