/* NVIDIA's driver with one GPU, and an NVRTC that makes empty code. The GPU is sm_$MOCK_SM, the
 * driver is for CUDA $MOCK_DRIVER and starts with the status $MOCK_START, and loading fails. The
 * macros VERSION and ARCHS describe the NVRTC. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static const int archs[] = {ARCHS};

static int number(const char *variable) {
  return getenv(variable) ? atoi(getenv(variable)) : 0;
}

int cuInit(unsigned flags) {
  return number("MOCK_START");
}

int cuDriverGetVersion(int *version) {
  *version = number("MOCK_DRIVER");
  return 0;
}

int cuGetErrorString(int code, const char **text) {
  *text = "mock fault";
  return 0;
}

int cuDeviceGetCount(int *count) {
  *count = 1;
  return 0;
}

int cuDeviceGet(int *device, int ordinal) {
  *device = ordinal;
  return 0;
}

int cuDeviceGetName(char *name, int size, int device) {
  strcpy(name, "Mock");
  return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
  const int capability = number("MOCK_SM");
  *value = attribute == 75 ? capability / 10 : attribute == 76 ? capability % 10 : 65536;
  return 0;
}

int cuDevicePrimaryCtxRetain(const void **context, int device) {
  *context = archs;
  return 0;
}

int cuModuleLoadData(void **module, const void *image) {
  return 200;
}

int nvrtcVersion(int *major, int *minor) {
  *major = VERSION / 1000;
  *minor = VERSION % 1000 / 10;
  return 0;
}

int nvrtcGetNumSupportedArchs(int *count) {
  *count = sizeof archs / sizeof *archs;
  return 0;
}

int nvrtcGetSupportedArchs(int *capabilities) {
  memcpy(capabilities, archs, sizeof archs);
  return 0;
}

const char *nvrtcGetErrorString(int code) {
  return "no builtins";
}

/* Like some real ones, this version asks the loader for its builtins by name. */
int nvrtcCompileProgram(void *program, int count, const char *const *options) {
  return VERSION == 12080 && !dlopen("libnvrtc-builtins.so.12.8", RTLD_NOW);
}

int nvrtcGetProgramLogSize(void *program, size_t *size) {
  *size = 0;
  return 0;
}

int nvrtcGetCUBINSize(void *program, size_t *size) {
  *size = 0;
  return 0;
}

int nvrtcGetPTXSize(void *program, size_t *size) {
  *size = 0;
  return 0;
}
