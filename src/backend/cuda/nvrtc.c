/* Finds an NVRTC that suits the GPU and its driver, and chooses its options. */
#include "backend/cuda/nvrtc.h"

#include "backend/cuda/device.h"
#include "support/error.h"
#include "system/library_search.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARCHS = 128 };

/* What an NVRTC must support for the search to accept it. */
typedef struct {
  int capability;
  int driver;        /* as cuda_driver_version gives it; 0 for any */
  bool machine_code; /* PTX will not do */
} NvrtcRequirements;

typedef struct {
  NvrtcRequirements required;
  Rtc rtc;
  int (*version)(int *major, int *minor);
  int (*arch_count)(int *count);
  int (*archs)(int *capabilities);
  int (*ptx_size)(void *program, size_t *size);
  int (*ptx)(void *program, char *ptx);
  int major, minor;
  int target; /* the capability that it compiles for */
} Nvrtc;

static const Symbol nvrtc_symbols[] = {
    {"nvrtcGetErrorString", offsetof(Nvrtc, rtc.error_text)},
    {"nvrtcCreateProgram", offsetof(Nvrtc, rtc.create)},
    {"nvrtcDestroyProgram", offsetof(Nvrtc, rtc.destroy)},
    {"nvrtcCompileProgram", offsetof(Nvrtc, rtc.compile)},
    {"nvrtcGetProgramLogSize", offsetof(Nvrtc, rtc.log_size)},
    {"nvrtcGetProgramLog", offsetof(Nvrtc, rtc.log)},
    {"nvrtcGetCUBINSize", offsetof(Nvrtc, rtc.code_size)},
    {"nvrtcGetCUBIN", offsetof(Nvrtc, rtc.code)},
    {"nvrtcVersion", offsetof(Nvrtc, version)},
    {"nvrtcGetNumSupportedArchs", offsetof(Nvrtc, arch_count)},
    {"nvrtcGetSupportedArchs", offsetof(Nvrtc, archs)},
    {"nvrtcGetPTXSize", offsetof(Nvrtc, ptx_size)},
    {"nvrtcGetPTX", offsetof(Nvrtc, ptx)},
    {NULL, 0},
};

static bool at_least(const Nvrtc *nvrtc, int major, int minor) {
  return nvrtc->major > major || (nvrtc->major == major && nvrtc->minor >= minor);
}

/* ---- Finding one that fits */

static sk_status identify(Nvrtc *nvrtc, sk_error *error) {
  Rtc *rtc = &nvrtc->rtc;
  TRY(rtc_check(rtc, nvrtc->version(&nvrtc->major, &nvrtc->minor), error));
  snprintf(rtc->name, sizeof rtc->name, "NVRTC %d.%d", nvrtc->major, nvrtc->minor);
  if (!at_least(nvrtc, 12, 4)) /* the kernels use __maxnreg__ */
    return FAIL(error, SK_ERROR_COMPILER, "%s is too old, as the kernels need 12.4", rtc->name);
  return SK_OK;
}

/* The newest architecture that this NVRTC knows and the GPU can run. */
static sk_status choose_target(Nvrtc *nvrtc, sk_error *error) {
  const int capability = nvrtc->required.capability;
  int count, ascending[MAX_ARCHS] = {0};
  TRY(rtc_check(&nvrtc->rtc, nvrtc->arch_count(&count), error));
  if (count > MAX_ARCHS)
    return FAIL(error, SK_ERROR_COMPILER, "NVRTC lists more than %d architectures", MAX_ARCHS);
  TRY(rtc_check(&nvrtc->rtc, nvrtc->archs(ascending), error));
  for (int i = count - 1; i >= 0; i--)
    if (ascending[i] <= capability) {
      nvrtc->target = ascending[i];
      return SK_OK;
    }
  return FAIL(error, SK_ERROR_COMPILER, "%s cannot compile for sm_%d, only from sm_%d on",
              nvrtc->rtc.name, capability, ascending[0]);
}

/* A driver loads the machine code of any compiler of its own major version, but no PTX from a
 * compiler that is newer than itself. */
static sk_status check_code(const Nvrtc *nvrtc, sk_error *error) {
  const NvrtcRequirements *required = &nvrtc->required;
  const bool machine_code = nvrtc->target == required->capability;
  if (required->machine_code && !machine_code)
    return FAIL(error, SK_ERROR_COMPILER, "%s does not know sm_%d", nvrtc->rtc.name,
                required->capability);
  const int minor = machine_code ? 0 : nvrtc->minor;
  if (required->driver && required->driver < 1000 * nvrtc->major + 10 * minor)
    return FAIL(error, SK_ERROR_COMPILER,
                "%s needs a driver for CUDA %d.%d, and this machine's is for CUDA %d.%d",
                nvrtc->rtc.name, nvrtc->major, minor, required->driver / 1000,
                required->driver % 1000 / 10);
  return SK_OK;
}

static bool fits(void *nvrtc, sk_error *why_not) {
  return identify(nvrtc, why_not) == SK_OK && choose_target(nvrtc, why_not) == SK_OK &&
         check_code(nvrtc, why_not) == SK_OK;
}

/* An NVRTC that makes machine code for this GPU is preferred, since the driver compiles PTX again
 * at each start, and PTX has no log of registers and spills. */
static bool find(Nvrtc *nvrtc, int capability, int driver, sk_error *error) {
  static const char *const files[] = {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so", NULL};
  static const LibraryFolders folders[] = {
      {"CUDA_HOME", "/lib{64,}"},
      {"CUDA_PATH", "/lib{64,}"},
      {"CONDA_PREFIX", "/lib"},
      {"VIRTUAL_ENV", "/lib/python*/site-packages/nvidia/*/lib"},
      {"CONDA_PREFIX", "/lib/python*/site-packages/nvidia/*/lib"},
      {"HOME", "/.local/lib/python*/site-packages/nvidia/*/lib"},
      {NULL, "/usr/local/cuda/lib64"},
      {NULL, "/usr/local/cuda-*/lib64"},
      {NULL, "/opt/cuda*/lib64"},
      {NULL, "/opt/nvidia/hpc_sdk/*/*/cuda/*/lib64"},
      {NULL, NULL}};
  static const LibrarySearch search = {"libnvrtc.so, the CUDA compiler",
                                       "CUDA 12.4 or later",
                                       "SIGMAKIN_NVRTC",
                                       files,
                                       folders,
                                       fits};
  nvrtc->required = (NvrtcRequirements){capability, driver, .machine_code = true};
  if (library_search(&search, nvrtc_symbols, nvrtc, NULL))
    return true;
  nvrtc->required.machine_code = false;
  return library_search(&search, nvrtc_symbols, nvrtc, error);
}

sk_status nvrtc_available(int capability, sk_error *error) {
  Nvrtc nvrtc = {.rtc.name = "NVRTC"};
  return find(&nvrtc, capability, cuda_driver_version(), error) ? SK_OK : SK_ERROR_COMPILER;
}

/* NVRTC opens its builtins library by name. That can fail outside the loader's search path, unless
 * the library is loaded already. */
static void load_builtins(const Nvrtc *nvrtc, const char *library) {
  char name[64];
  snprintf(name, sizeof name, "libnvrtc-builtins.so.%d.%d", nvrtc->major, nvrtc->minor);
  Path path;
  if (shared_library_beside(library, name, &path))
    shared_library_bind(path.text, &(Symbol){0}, NULL);
}

static sk_status load(Nvrtc *nvrtc, int capability, sk_error *error) {
  const int driver = cuda_driver_version();
  if (!(driver && find(nvrtc, capability, driver, NULL)) && !find(nvrtc, capability, 0, error))
    return SK_ERROR_COMPILER;
  const LibraryFile file = shared_library_file((void *)nvrtc->version);
  load_builtins(nvrtc, file.loaded_as);
  /* NVRTC does not report its patch level, so the size of its file stands in for that. */
  snprintf(nvrtc->rtc.identity, sizeof nvrtc->rtc.identity, "%lld", file.bytes);
  return SK_OK;
}

/* ---- Compiling */

/* The sum, or else the largest, of the numbers in the log that are followed by `words`. */
static int numbers_before(const char *log, const char *words, bool sum) {
  int result = 0;
  for (const char *found = strstr(log, words); found; found = strstr(found + 1, words)) {
    const char *digits = found;
    while (digits > log && isdigit((unsigned char)digits[-1]))
      digits--;
    const int number = (int)strtol(digits, NULL, 10);
    if (sum)
      result += number;
    else if (number > result)
      result = number;
  }
  return result;
}

GpuUsage ptxas_usage(const char *log) {
  const int registers = numbers_before(log, " registers", false);
  if (registers == 0)
    return GPU_USAGE_UNKNOWN;
  return (GpuUsage){registers, numbers_before(log, " bytes spill stores", true),
                    numbers_before(log, " bytes stack frame", true), .warp = 32};
}

static GpuUsage usage_from_log(const char *log, Bytes code) {
  (void)code;
  return ptxas_usage(log);
}

sk_status nvrtc_open(Rtc *rtc, int capability, sk_error *error) {
  Nvrtc nvrtc = {.rtc = {.usage = usage_from_log,
                         .cache_kind = "cuda",
                         .name = "NVRTC",
                         .contraction_options = {"--fmad=false", "--fmad=true"}}};
  TRY(load(&nvrtc, capability, error));
  const int target = nvrtc.target;
  int count = 0;
  *rtc = nvrtc.rtc;
  const bool machine_code = target == capability;
  snprintf(rtc->target_option, sizeof rtc->target_option, "--gpu-architecture=%s_%d",
           machine_code ? "sm" : "compute", target);
  rtc->lines_option = "--generate-line-info";
  /* A jump table reaches a codelet faster than a tree of branches. */
  rtc->options[count++] = "--jump-table-density=0";
  if (machine_code) {
    rtc->options[count++] = "--ptxas-options=-v";
  } else {
    rtc->code_size = nvrtc.ptx_size;
    rtc->code = nvrtc.ptx;
  }
  if (at_least(&nvrtc, 12, 4))
    rtc->parallel_option = "--split-compile=0";
  if (at_least(&nvrtc, 12, 9)) /* a hit in NVRTC's own cache would have no log */
    rtc->options[count] = "--no-cache";
  return SK_OK;
}
