#include "backend/nvrtc.h"

#include "backend/shared_library.h"
#include "support/error.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARCHS = 128 };

typedef struct {
  Rtc rtc;
  int (*version)(int *major, int *minor);
  int (*arch_count)(int *count);
  int (*archs)(int *capabilities);
  int (*ptx_size)(void *program, size_t *size);
  int (*ptx)(void *program, char *ptx);
  int major, minor;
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

static sk_status load(Nvrtc *nvrtc, sk_error *error) {
  static const char *const files[] = {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so",
                                      "/usr/local/cuda/lib64/libnvrtc.so", NULL};
  static const LibrarySearch search = {"libnvrtc.so, the CUDA compiler", "CUDA 12.4 or later",
                                       "SIGMAKIN_NVRTC", files};
  if (!shared_library_find(&search, nvrtc_symbols, nvrtc, error))
    return SK_ERROR_COMPILER;
  Rtc *rtc = &nvrtc->rtc;
  TRY(rtc_check(rtc, nvrtc->version(&nvrtc->major, &nvrtc->minor), error));
  snprintf(rtc->name, sizeof rtc->name, "NVRTC %d.%d", nvrtc->major, nvrtc->minor);
  if (!at_least(nvrtc, 12, 4)) /* the kernels use __maxnreg__ */
    return FAIL(error, SK_ERROR_COMPILER, "%s is too old: install CUDA 12.4 or later", rtc->name);
  /* NVRTC does not tell its patch level, for which the size of its file stands in. */
  snprintf(rtc->identity, sizeof rtc->identity, "%lld",
           shared_library_file((void *)nvrtc->version).bytes);
  return SK_OK;
}

/* The newest architecture that this NVRTC knows and a GPU of `capability` can run. */
static sk_status choose_target(const Nvrtc *nvrtc, int capability, int *target, sk_error *error) {
  int count, ascending[MAX_ARCHS] = {0};
  TRY(rtc_check(&nvrtc->rtc, nvrtc->arch_count(&count), error));
  if (count > MAX_ARCHS)
    return FAIL(error, SK_ERROR_COMPILER, "NVRTC lists more than %d architectures", MAX_ARCHS);
  TRY(rtc_check(&nvrtc->rtc, nvrtc->archs(ascending), error));
  for (int i = count - 1; i >= 0; i--)
    if (ascending[i] <= capability) {
      *target = ascending[i];
      return SK_OK;
    }
  return FAIL(error, SK_ERROR_COMPILER,
              "%s cannot compile for sm_%d, only from sm_%d on: give an older one in "
              "SIGMAKIN_NVRTC",
              nvrtc->rtc.name, capability, ascending[0]);
}

/* Of the numbers that `words` follow, the sum or the largest. */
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
  int target, count = 0;
  TRY(load(&nvrtc, error));
  TRY(choose_target(&nvrtc, capability, &target, error));
  *rtc = nvrtc.rtc;
  const bool machine_code = target == capability;
  snprintf(rtc->target_option, sizeof rtc->target_option, "--gpu-architecture=%s_%d",
           machine_code ? "sm" : "compute", target);
  rtc->options[count++] = "--generate-line-info";
  rtc->options[count++] = "--jump-table-density=0"; /* a tree of branches to a codelet is slower */
  if (machine_code) {
    rtc->options[count++] = "--ptxas-options=-v";
  } else {
    rtc->code_size = nvrtc.ptx_size;
    rtc->code = nvrtc.ptx;
  }
  if (at_least(&nvrtc, 12, 9)) /* a hit in NVRTC's own cache would have no log */
    rtc->options[count] = "--no-cache";
  return SK_OK;
}
