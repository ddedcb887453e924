/* The hip back end: hiprtc compiles the kernels, and backend/gpu runs them on AMD's runtime. */
#include "backend/gpu/compile.h"
#include "backend/gpu/gpu.h"
#include "backend/hip/device.h"
#include "backend/hip/hiprtc.h"
#include "support/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const char embedded_hip_prelude[];

typedef struct {
  Gpu gpu;
  HipArch arch;
  char *source;
} Hip;

/* For a GPU that is present, the runtime's size of shared memory replaces the table's. */
static sk_status arch_of_device(const HipDevice *device, int wavefront, HipArch *arch,
                                sk_error *error) {
  if (hip_arch_find(device->arch, 0, arch, NULL) != SK_OK)
    return FAIL(error, SK_ERROR_NO_DEVICE,
                "the GPU, %s, is %s, which the hip back end does not know", device->name,
                device->arch);
  TRY(hip_arch_find(device->arch, wavefront, arch, error));
  arch->unit.lds_bytes = device->block_shared;
  return SK_OK;
}

static sk_status hip_available(sk_error *error) {
  GpuDriver driver;
  HipDevice device;
  HipArch arch;
  Rtc rtc;
  TRY(hip_device_open(&driver, ANY_GPU, &device, error));
  TRY(arch_of_device(&device, 0, &arch, error));
  return hiprtc_open(&rtc, &arch, error);
}

static sk_status choose_arch(Hip *hip, const char *name, int gpu, int wavefront, sk_error *error) {
  if (*name)
    return hip_arch_find(name, wavefront, &hip->arch, error);
  HipDevice device;
  const sk_status status = hip_device_open(&hip->gpu.driver, gpu, &device, error);
  /* A plan without a GPU can be explained and printed. */
  if (status == SK_ERROR_NO_DEVICE && gpu == ANY_GPU)
    return hip_arch_find(wavefront == 32 ? "gfx1030" : "gfx90a", wavefront, &hip->arch, error);
  TRY(status);
  return arch_of_device(&device, wavefront, &hip->arch, error);
}

static sk_status hip_target(Kernel *kernel, const char *name, sk_error *error) {
  Hip *hip = kernel->state = calloc(1, sizeof *hip);
  if (!hip)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  TRY(choose_arch(hip, name, kernel->gpu, kernel->wavefront, error));
  const HipArch *arch = &hip->arch;
  kernel->request.machine = (Machine){.kind = MACHINE_GPU,
                                      .page_events = arch->wavefront,
                                      .warp = arch->wavefront,
                                      .thread_registers = GPU_THREAD_REGISTERS,
                                      .block_shared = arch->unit.lds_bytes,
                                      .processor_shared = arch->unit.lds_bytes,
                                      .processor_registers = arch->unit.registers};
  snprintf(kernel->arch, sizeof kernel->arch, "%s", arch->name);
  return SK_OK;
}

static sk_status hip_connect(Kernel *kernel, sk_error *error) {
  Hip *hip = kernel->state;
  HipDevice device;
  TRY(hip_device_open(&hip->gpu.driver, kernel->gpu, &device, error));
  if (strcmp(device.arch, hip->arch.name) != 0)
    return FAIL(error, SK_ERROR_NO_DEVICE, "the plan is for %s, but the GPU, %s, is %s",
                hip->arch.name, device.name, device.arch);
  hip->gpu.device = device.handle;
  TRY(gpu_connect(&hip->gpu, error));
  snprintf(kernel->device, sizeof kernel->device, "%s", device.name);
  return SK_OK;
}

static sk_status hip_source(Kernel *kernel, const char **source, sk_error *error) {
  Hip *hip = kernel->state;
  const HipUnit *unit = &hip->arch.unit;
  const char *text;
  TRY(program_source(kernel->program, &text, error));
  if (!hip->source &&
      asprintf(&hip->source, "#define UNIT_THREADS %d\n#define REGISTER_KINDS %d\n%s\n%s",
               unit->simds * hip->arch.wavefront, unit->accumulators ? 2 : 1, embedded_hip_prelude,
               text) < 0) {
    hip->source = NULL;
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  }
  *source = hip->source;
  return SK_OK;
}

static sk_status compile_locked(Kernel *kernel, sk_error *error) {
  const Hip *hip = kernel->state;
  Rtc rtc;
  const char *source;
  TRY(hiprtc_open(&rtc, &hip->arch, error));
  TRY(hip_source(kernel, &source, error));
  return gpu_compile(kernel, &rtc, source, error);
}

/* hiprtc 5.2 crashes when two threads compile at once. */
static pthread_mutex_t hiprtc_lock = PTHREAD_MUTEX_INITIALIZER;

static sk_status hip_compile(Kernel *kernel, sk_error *error) {
  pthread_mutex_lock(&hiprtc_lock);
  const sk_status status = compile_locked(kernel, error);
  pthread_mutex_unlock(&hiprtc_lock);
  return status;
}

static sk_status hip_compile_other(Kernel *kernel, const RtcJob *job, void **image,
                                   sk_error *error) {
  const Hip *hip = kernel->state;
  Rtc rtc;
  GpuUsage usage;
  pthread_mutex_lock(&hiprtc_lock);
  sk_status status = hiprtc_open(&rtc, &hip->arch, error);
  if (status == SK_OK)
    status = rtc_compile(&rtc, job, image, &usage, error);
  pthread_mutex_unlock(&hiprtc_lock);
  return status;
}

static void hip_destroy(Kernel *kernel) {
  Hip *hip = kernel->state;
  if (hip)
    free(hip->source);
  gpu_destroy(kernel);
}

const Backend hip_backend = {.name = "hip",
                             .available = hip_available,
                             .count = hip_device_count,
                             .target = hip_target,
                             .connect = hip_connect,
                             .source = hip_source,
                             .compile = hip_compile,
                             .compile_other = hip_compile_other,
                             .load = gpu_load,
                             .evaluate = gpu_evaluate,
                             .run = gpu_run,
                             .copy = gpu_copy,
                             .destroy = hip_destroy,
                             .place = {[SK_HOST] = &pinned_place, [SK_DEVICE] = &gpu_place}};
