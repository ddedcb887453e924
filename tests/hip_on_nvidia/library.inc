/* HIP's NVIDIA platform is inline functions only. This exports those that the hip back end loads,
 * and poses as the AMD architecture in HIP_ON_NVIDIA_ARCH, so that AMD's plans run on the GPU. */
#include <cuda.h>
#include <cuda_runtime_api.h>

/* What CUDA 13 has dropped or changed, and HIP 5.2 uses in parts that are not needed here. */
#if CUDART_VERSION >= 13000
#define clockRate asyncEngineCount
#define memoryClockRate unifiedAddressing
#define computeMode streamPrioritiesSupported
#define kernelExecTimeoutEnabled globalL1CacheSupported
#define cooperativeMultiDeviceLaunch localL1CacheSupported
#define cudaDevAttrCooperativeMultiDeviceLaunch cudaDevAttrCooperativeLaunch
#define cudaMemAdvise(...) cudaErrorNotSupported
#define cudaMemPrefetchAsync(...) cudaErrorNotSupported
#undef cuCtxCreate
#define cuCtxCreate(...) CUDA_ERROR_NOT_SUPPORTED
#endif

#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The build renames each exported_f to f. */
#define EXPORT(name) int exported_##name
#define FORWARD(name, parameters, arguments)                                                       \
  EXPORT(name) parameters {                                                                        \
    return name arguments;                                                                         \
  }

/* ---- The runtime */

const char *exported_hipGetErrorString(hipError_t code) {
  return hipGetErrorString(code);
}

FORWARD(hipInit, (unsigned flags), (flags))
FORWARD(hipGetDeviceCount, (int *count), (count))
FORWARD(hipGetDevice, (int *device), (device))
FORWARD(hipSetDevice, (int device), (device))
FORWARD(hipModuleLoadData, (hipModule_t * module, const void *image), (module, image))
FORWARD(hipModuleUnload, (hipModule_t module), (module))
FORWARD(hipFuncGetAttribute, (int *value, hipFunction_attribute which, hipFunction_t function),
        (value, which, function))
FORWARD(hipModuleLaunchKernel,
        (hipFunction_t function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,
         unsigned bz, unsigned shared, hipStream_t stream, void **arguments, void **extra),
        (function, gx, gy, gz, bx, by, bz, shared, stream, arguments, extra))
FORWARD(hipStreamCreateWithFlags, (hipStream_t * stream, unsigned flags), (stream, flags))
FORWARD(hipStreamDestroy, (hipStream_t stream), (stream))
FORWARD(hipStreamSynchronize, (hipStream_t stream), (stream))
FORWARD(hipMemGetInfo, (size_t * unused, size_t *total), (unused, total))
FORWARD(hipMalloc, (void **memory, size_t bytes), (memory, bytes))
FORWARD(hipFree, (void *memory), (memory))
FORWARD(hipMemsetD8, (hipDeviceptr_t memory, unsigned char byte, size_t bytes),
        (memory, byte, bytes))
FORWARD(hipHostMalloc, (void **memory, size_t bytes, unsigned flags), (memory, bytes, flags))
FORWARD(hipHostFree, (void *memory), (memory))
FORWARD(hipMemcpyHtoD, (hipDeviceptr_t to, void *from, size_t bytes), (to, from, bytes))
FORWARD(hipMemcpyDtoH, (void *to, hipDeviceptr_t from, size_t bytes), (to, from, bytes))
FORWARD(hipMallocAsync, (void **memory, size_t bytes, hipStream_t stream), (memory, bytes, stream))
FORWARD(hipFreeAsync, (void *memory, hipStream_t stream), (memory, stream))
FORWARD(hipMemsetD8Async,
        (hipDeviceptr_t memory, unsigned char byte, size_t bytes, hipStream_t stream),
        (memory, byte, bytes, stream))
FORWARD(hipMemcpyHtoDAsync, (hipDeviceptr_t to, void *from, size_t bytes, hipStream_t stream),
        (to, from, bytes, stream))
FORWARD(hipMemcpyDtoHAsync, (void *to, hipDeviceptr_t from, size_t bytes, hipStream_t stream),
        (to, from, bytes, stream))

static const char *setting(const char *variable, const char *otherwise) {
  const char *value = getenv(variable);
  return value && *value ? value : otherwise;
}

static const char *posed_arch(void) {
  return setting("HIP_ON_NVIDIA_ARCH", "gfx90a");
}

static int posed_lds_bytes(void) {
  return atoi(setting("HIP_ON_NVIDIA_LDS", "65536"));
}

EXPORT(hipGetDeviceProperties)(hipDeviceProp_t *properties, int device) {
  const hipError_t code = hipGetDeviceProperties(properties, device);
  snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "%s:xnack-", posed_arch());
  properties->sharedMemPerBlock = posed_lds_bytes();
  return code;
}

/* On AMD's GPUs a kernel may use all the LDS without asking. */
EXPORT(hipModuleGetFunction)(hipFunction_t *function, hipModule_t module, const char *name) {
  int fixed = 0;
  hipError_t code = hipModuleGetFunction(function, module, name);
  if (code == hipSuccess)
    code = hipFuncGetAttribute(&fixed, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, *function);
  if (code != hipSuccess)
    return code;
  return hipCUResultTohipError(cuFuncSetAttribute(
      *function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, posed_lds_bytes() - fixed));
}

/* ---- The compiler, which gives PTX */

const char *exported_hiprtcGetErrorString(hiprtcResult code) {
  return hiprtcGetErrorString(code);
}

FORWARD(hiprtcCreateProgram,
        (hiprtcProgram * program, const char *source, const char *name, int count,
         const char **headers, const char **names),
        (program, source, name, count, headers, names))
FORWARD(hiprtcDestroyProgram, (hiprtcProgram * program), (program))
FORWARD(hiprtcGetProgramLogSize, (hiprtcProgram program, size_t *size), (program, size))
FORWARD(hiprtcGetProgramLog, (hiprtcProgram program, char *log), (program, log))
FORWARD(hiprtcGetCodeSize, (hiprtcProgram program, size_t *size), (program, size))
FORWARD(hiprtcGetCode, (hiprtcProgram program, char *code), (program, code))

/* Of clang's options, only contraction means anything to NVRTC. */
EXPORT(hiprtcCompileProgram)(hiprtcProgram program, int count, const char **options) {
  const char *contraction = "--fmad=true";
  for (int i = 0; i < count; i++)
    if (strcmp(options[i], "-ffp-contract=off") == 0)
      contraction = "--fmad=false";
  return hiprtcCompileProgram(program, 1, &contraction);
}

EXPORT(amd_comgr_get_isa_count)(size_t *count) {
  *count = 1;
  return 0;
}

EXPORT(amd_comgr_get_isa_name)(size_t index, const char **name) {
  static _Thread_local char text[64];
  snprintf(text, sizeof text, "amdgcn-amd-amdhsa--%s", posed_arch());
  *name = text;
  return index != 0;
}
