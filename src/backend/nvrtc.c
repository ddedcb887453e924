#include "backend/nvrtc.h"

#include "backend/cache.h"
#include "backend/shared_library.h"
#include "support/error.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_OPTIONS = 8, MAX_ARCHS = 128 };

typedef struct {
  const Nvrtc *nvrtc;
  const NvrtcJob *job;
  bool machine_code;
  char arch_option[48];
  const char *options[MAX_OPTIONS];
  int option_count;
} Compilation;

static const Symbol nvrtc_symbols[] = {
    {"nvrtcGetErrorString", offsetof(Nvrtc, error_text)},
    {"nvrtcVersion", offsetof(Nvrtc, version)},
    {"nvrtcGetNumSupportedArchs", offsetof(Nvrtc, arch_count)},
    {"nvrtcGetSupportedArchs", offsetof(Nvrtc, archs)},
    {"nvrtcCreateProgram", offsetof(Nvrtc, create)},
    {"nvrtcDestroyProgram", offsetof(Nvrtc, destroy)},
    {"nvrtcCompileProgram", offsetof(Nvrtc, compile)},
    {"nvrtcGetProgramLogSize", offsetof(Nvrtc, log_size)},
    {"nvrtcGetProgramLog", offsetof(Nvrtc, log)},
    {"nvrtcGetCUBINSize", offsetof(Nvrtc, cubin_size)},
    {"nvrtcGetCUBIN", offsetof(Nvrtc, cubin)},
    {"nvrtcGetPTXSize", offsetof(Nvrtc, ptx_size)},
    {"nvrtcGetPTX", offsetof(Nvrtc, ptx)},
    {NULL, 0},
};

static bool at_least(const Nvrtc *nvrtc, int major, int minor) {
  return nvrtc->major > major || (nvrtc->major == major && nvrtc->minor >= minor);
}

static sk_status check(const Nvrtc *nvrtc, int code, sk_error *error) {
  return code ? FAIL(error, SK_ERROR_COMPILER, "NVRTC failed: %s", nvrtc->error_text(code)) : SK_OK;
}

static sk_status bind_library(Nvrtc *nvrtc, sk_error *error) {
  const char *named = getenv("SIGMAKIN_NVRTC");
  if (named && *named) {
    const char *failure = shared_library_bind(named, nvrtc_symbols, nvrtc);
    return failure ? FAIL(error, SK_ERROR_COMPILER,
                          "cannot load the CUDA compiler that SIGMAKIN_NVRTC names: %s", failure)
                   : SK_OK;
  }
  static const char *const files[] = {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so",
                                      "/usr/local/cuda/lib64/libnvrtc.so"};
  for (size_t i = 0; i < sizeof files / sizeof *files; i++)
    if (!shared_library_bind(files[i], nvrtc_symbols, nvrtc))
      return SK_OK;
  return FAIL(error, SK_ERROR_COMPILER,
              "cannot find libnvrtc.so, the CUDA compiler: install CUDA 12.4 or later, or give its "
              "path in SIGMAKIN_NVRTC");
}

sk_status nvrtc_open(Nvrtc *nvrtc, sk_error *error) {
  TRY(bind_library(nvrtc, error));
  TRY(check(nvrtc, nvrtc->version(&nvrtc->major, &nvrtc->minor), error));
  if (!at_least(nvrtc, 12, 4)) /* the kernels use __maxnreg__ */
    return FAIL(error, SK_ERROR_COMPILER, "NVRTC %d.%d is too old: install CUDA 12.4 or later",
                nvrtc->major, nvrtc->minor);
  return SK_OK;
}

sk_status nvrtc_target(const Nvrtc *nvrtc, int capability, int *target, sk_error *error) {
  int count, ascending[MAX_ARCHS] = {0};
  TRY(check(nvrtc, nvrtc->arch_count(&count), error));
  if (count > MAX_ARCHS)
    return FAIL(error, SK_ERROR_COMPILER, "NVRTC lists more than %d architectures", MAX_ARCHS);
  TRY(check(nvrtc, nvrtc->archs(ascending), error));
  for (int i = count - 1; i >= 0; i--)
    if (ascending[i] <= capability) {
      *target = ascending[i];
      return SK_OK;
    }
  return FAIL(error, SK_ERROR_COMPILER,
              "NVRTC %d.%d cannot compile for sm_%d, only from sm_%d on: give an older one in "
              "SIGMAKIN_NVRTC",
              nvrtc->major, nvrtc->minor, capability, ascending[0]);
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
    return (GpuUsage){-1, -1, -1};
  return (GpuUsage){registers, numbers_before(log, " bytes spill stores", true),
                    numbers_before(log, " bytes stack frame", true)};
}

static sk_status run_compiler(const Compilation *compilation, void *program, GpuUsage *usage,
                              sk_error *error) {
  const Nvrtc *nvrtc = compilation->nvrtc;
  const int code = nvrtc->compile(program, compilation->option_count, compilation->options);
  size_t size;
  TRY(check(nvrtc, nvrtc->log_size(program, &size), error));
  char *log = calloc(size + 1, 1);
  if (!log)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  sk_status status = check(nvrtc, nvrtc->log(program, log), error);
  if (code)
    status = FAIL(error, SK_ERROR_COMPILER, "NVRTC failed on %s with %s:\n%s",
                  compilation->job->name, nvrtc->error_text(code), log);
  *usage = ptxas_usage(log);
  free(log);
  return status;
}

/* The payload is the image and then its usage. */
static sk_status compile_program(const Compilation *compilation, void *program, Bytes *payload,
                                 sk_error *error) {
  const Nvrtc *nvrtc = compilation->nvrtc;
  const bool machine_code = compilation->machine_code;
  GpuUsage usage;
  TRY(run_compiler(compilation, program, &usage, error));
  size_t size;
  TRY(check(nvrtc, (machine_code ? nvrtc->cubin_size : nvrtc->ptx_size)(program, &size), error));
  char *image = malloc(size + sizeof usage);
  if (!image)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  const int code = (machine_code ? nvrtc->cubin : nvrtc->ptx)(program, image);
  if (code) {
    free(image);
    return check(nvrtc, code, error);
  }
  memcpy(image + size, &usage, sizeof usage);
  *payload = (Bytes){image, size + sizeof usage};
  return SK_OK;
}

static sk_status make_image(void *context, const char *folder, Bytes *payload, sk_error *error) {
  (void)folder;
  const Compilation *compilation = context;
  const Nvrtc *nvrtc = compilation->nvrtc;
  const NvrtcJob *job = compilation->job;
  void *program;
  TRY(check(nvrtc,
            nvrtc->create(&program, job->source, job->name, job->header_count, job->headers,
                          job->header_names),
            error));
  const sk_status status = compile_program(compilation, program, payload, error);
  nvrtc->destroy(&program);
  return status;
}

static sk_status choose_options(Compilation *compilation, sk_error *error) {
  const NvrtcJob *job = compilation->job;
  int target, count = 0;
  TRY(nvrtc_target(compilation->nvrtc, job->capability, &target, error));
  compilation->machine_code = target == job->capability;
  snprintf(compilation->arch_option, sizeof compilation->arch_option, "--gpu-architecture=%s_%d",
           compilation->machine_code ? "sm" : "compute", target);
  compilation->options[count++] = compilation->arch_option;
  compilation->options[count++] = job->contract ? "--fmad=true" : "--fmad=false";
  compilation->options[count++] = "--generate-line-info";
  if (compilation->machine_code)
    compilation->options[count++] = "--ptxas-options=-v";
  if (at_least(compilation->nvrtc, 12, 9)) /* a hit in NVRTC's own cache would have no log */
    compilation->options[count++] = "--no-cache";
  compilation->option_count = count;
  return SK_OK;
}

/* NVRTC does not tell its patch level, for which the size of its file stands in. */
static long long library_bytes(const Nvrtc *nvrtc) {
  Dl_info library;
  struct stat status;
  const bool found = dladdr((void *)nvrtc->version, &library) && !stat(library.dli_fname, &status);
  return found ? status.st_size : 0;
}

static bool make_key(const Compilation *compilation, Bytes *key) {
  const Nvrtc *nvrtc = compilation->nvrtc;
  const NvrtcJob *job = compilation->job;
  char *text = NULL;
  FILE *stream = open_memstream(&text, &key->size);
  if (!stream)
    return false;
  fprintf(stream, "NVRTC %d.%d %lld\n", nvrtc->major, nvrtc->minor, library_bytes(nvrtc));
  for (int i = 0; i < compilation->option_count; i++)
    fprintf(stream, "%s\n", compilation->options[i]);
  for (int i = 0; i < job->header_count; i++)
    fprintf(stream, "%s\n%s", job->header_names[i], job->headers[i]);
  const bool written = fprintf(stream, "%s\n%s", job->name, job->source) > 0;
  const bool closed = fclose(stream) == 0;
  key->data = text;
  return written && closed;
}

sk_status nvrtc_compile(const Nvrtc *nvrtc, const NvrtcJob *job, void **image, GpuUsage *usage,
                        sk_error *error) {
  Compilation compilation = {.nvrtc = nvrtc, .job = job};
  TRY(choose_options(&compilation, error));
  Recipe recipe = {.kind = "cuda", .make = make_image, .context = &compilation};
  CacheEntry entry;
  const sk_status status = make_key(&compilation, &recipe.key)
                               ? cache_obtain(&recipe, &entry, error)
                               : FAIL(error, SK_ERROR_MEMORY, "out of memory");
  free(recipe.key.data);
  TRY(status);
  *image = entry.payload.data;
  memcpy(usage, (char *)entry.payload.data + entry.payload.size - sizeof *usage, sizeof *usage);
  return SK_OK;
}
