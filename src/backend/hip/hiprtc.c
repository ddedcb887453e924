/* Finds a hiprtc that can compile for the GPU, and chooses its options. */
#include "backend/hip/hiprtc.h"

#include "backend/hip/code_object.h"
#include "backend/hip/device.h"
#include "support/error.h"

#include <stdio.h>
#include <string.h>

/* The code object manager, which holds the compiler that hiprtc calls. */
typedef struct {
  int (*target_count)(size_t *count);
  int (*target_name)(size_t index, const char **name);
} Comgr;

/* `rtc` must come first, since the offsets in hiprtc_symbols are relative to it. */
typedef struct {
  Rtc rtc;
  const HipArch *arch; /* the architecture that the library must support */
} Hiprtc;

static const Symbol hiprtc_symbols[] = {
    {"hiprtcGetErrorString", offsetof(Rtc, error_text)},
    {"hiprtcCreateProgram", offsetof(Rtc, create)},
    {"hiprtcDestroyProgram", offsetof(Rtc, destroy)},
    {"hiprtcCompileProgram", offsetof(Rtc, compile)},
    {"hiprtcGetProgramLogSize", offsetof(Rtc, log_size)},
    {"hiprtcGetProgramLog", offsetof(Rtc, log)},
    {"hiprtcGetCodeSize", offsetof(Rtc, code_size)},
    {"hiprtcGetCode", offsetof(Rtc, code)},
    {NULL, 0},
};

static const Symbol comgr_symbols[] = {
    {"amd_comgr_get_isa_count", offsetof(Comgr, target_count)},
    {"amd_comgr_get_isa_name", offsetof(Comgr, target_name)},
    {NULL, 0},
};

/* Binds the copy of comgr that this hiprtc uses, of several that a machine may have. Some versions
 * of hiprtc link it. Others load it when they create their first program, and crash if it is
 * missing, so an empty program is created once comgr is known to be installed. */
static bool bind_comgr(const Rtc *rtc, const char *hiprtc, Comgr *comgr) {
  static const char *const files[] = {"libamd_comgr.so.3", "libamd_comgr.so.2"};
  if (shared_library_bind_loaded(hiprtc, comgr_symbols, comgr))
    return true;
  Path path;
  const bool beside[] = {shared_library_beside(hiprtc, files[0], &path),
                         shared_library_beside(hiprtc, files[1], &path)};
  const bool installed = beside[0] || beside[1] ||
                         !shared_library_bind(files[0], comgr_symbols, comgr) ||
                         !shared_library_bind(files[1], comgr_symbols, comgr);
  void *program;
  if (!installed || rtc->create(&program, ";", "empty.hip", 0, NULL, NULL) != 0)
    return false;
  rtc->destroy(&program);
  /* If this hiprtc's folder has only version 2, a loaded version 3 belongs to another hiprtc. */
  const bool has_only_earlier = beside[1] && !beside[0];
  return (!has_only_earlier && shared_library_bind_loaded(files[0], comgr_symbols, comgr)) ||
         shared_library_bind_loaded(files[1], comgr_symbols, comgr);
}

static sk_status identify(Rtc *rtc, Comgr *comgr, sk_error *error) {
  /* hiprtcVersion says 9.0 in ROCm 5.2 and 6.3 alike, but the file's name has the release. */
  const LibraryFile hiprtc = shared_library_file((void *)rtc->compile);
  const char *suffix = strstr(hiprtc.name, ".so.");
  snprintf(rtc->name, sizeof rtc->name, "hiprtc%s%s", suffix ? " " : "",
           suffix ? suffix + strlen(".so.") : "");
  if (!bind_comgr(rtc, hiprtc.loaded_as, comgr))
    return FAIL(error, SK_ERROR_COMPILER, "%s cannot work without ROCm's libamd_comgr.so",
                rtc->name);
  const LibraryFile file = shared_library_file((void *)comgr->target_count);
  snprintf(rtc->identity, sizeof rtc->identity, "%s %lld %s %lld", hiprtc.name, hiprtc.bytes,
           file.name, file.bytes);
  return SK_OK;
}

static bool knows(const Comgr *comgr, const HipArch *arch) {
  char wanted[64];
  snprintf(wanted, sizeof wanted, "amdgcn-amd-amdhsa--%s", arch->name);
  size_t count;
  if (comgr->target_count(&count) != 0)
    return false;
  for (size_t i = 0; i < count; i++) {
    const char *name;
    if (comgr->target_name(i, &name) == 0 && strcmp(name, wanted) == 0)
      return true;
  }
  return false;
}

static bool fits(void *table, sk_error *why_not) {
  Hiprtc *hiprtc = table;
  Comgr comgr;
  if (identify(&hiprtc->rtc, &comgr, why_not) != SK_OK)
    return false;
  if (knows(&comgr, hiprtc->arch))
    return true;
  error_write(why_not, "%s is too old for %s, or has dropped it", hiprtc->rtc.name,
              hiprtc->arch->name);
  return false;
}

static bool find(Hiprtc *hiprtc, sk_error *error) {
  /* In ROCm 5.2, hiprtc is part of the runtime. */
  static const char *const files[] = {"libhiprtc.so.7", "libhiprtc.so.6",   "libhiprtc.so.5",
                                      "libhiprtc.so",   "libamdhip64.so.5", NULL};
  static const LibrarySearch search = {"libhiprtc.so, the HIP compiler",
                                       "ROCm 5.2 or later",
                                       "SIGMAKIN_HIPRTC",
                                       files,
                                       rocm_folders,
                                       fits};
  return library_search(&search, hiprtc_symbols, hiprtc, error);
}

static GpuUsage usage_from_code(const char *log, Bytes code) {
  (void)log;
  return code_object_usage(code);
}

sk_status hiprtc_open(Rtc *rtc, const HipArch *arch, sk_error *error) {
  Hiprtc found = {.rtc = {.usage = usage_from_code,
                          .cache_kind = "hip",
                          .contraction_options = {"-ffp-contract=off", "-ffp-contract=fast"},
                          .options = {"-O3", "-gline-tables-only"}},
                  .arch = arch};
  if (!find(&found, error))
    return SK_ERROR_COMPILER;
  *rtc = found.rtc;
  snprintf(rtc->target_option, sizeof rtc->target_option, "--offload-arch=%s", arch->name);
  if (arch->unit.rdna) {
    rtc->options[2] = arch->wavefront == 64 ? "-mwavefrontsize64" : "-mno-wavefrontsize64";
    rtc->options[3] = "-mcumode"; /* a block stays on one compute unit, as the planner assumes */
  }
  return SK_OK;
}
