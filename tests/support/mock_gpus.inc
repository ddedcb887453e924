/* A HIP runtime and compiler with three GPUs, whose memory is the host's. Its only kernel gives an
 * event's last momentum component squared, so it serves check.exe --bridge. Memory and modules of
 * another GPU than the thread's are a fault. Each launch adds the GPU's number to the file
 * $MOCK_LOG. It fails if that number is in $MOCK_FAULTY, and loading fails on GPU $MOCK_FULL. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GPUS = 3, PAGE = 64, WIDTH = 16, FAULT = 700, HEADER = 64 };

static _Thread_local int current;

static int owner(const void *memory) {
  return *(const int *)((const char *)memory - HEADER);
}

int hipGetDeviceCount(int *count) {
  *count = GPUS;
  return 0;
}

int hipGetDeviceProperties(char *properties, int device) {
  sprintf(properties, "Mock %d", device);
  *(size_t *)(properties + 264) = 65536;
  strcpy(properties + 396, "gfx90a");
  return 0;
}

int hipGetDevice(int *device) {
  *device = current;
  return 0;
}

int hipSetDevice(int device) {
  current = device;
  return 0;
}

const char *hipGetErrorString(int code) {
  return "mock fault";
}

int hipMemGetInfo(size_t *unused, size_t *all) {
  *unused = *all = 1 << 30;
  return 0;
}

int hipMalloc(void **memory, size_t bytes) {
  char *block = calloc(1, HEADER + bytes);
  *(int *)block = current;
  *memory = block + HEADER;
  return 0;
}

int hipFree(void *memory) {
  free((char *)memory - HEADER);
  return 0;
}

int hipHostMalloc(void **memory, size_t bytes, unsigned flags) {
  return hipMalloc(memory, bytes);
}

int hipHostFree(void *memory) {
  return hipFree(memory);
}

int hipMemcpyHtoD(void *to, const void *from, size_t bytes) {
  memcpy(to, from, bytes);
  return owner(to) == current ? 0 : FAULT;
}

int hipMemcpyDtoH(void *to, const void *from, size_t bytes) {
  memcpy(to, from, bytes);
  return owner(from) == current ? 0 : FAULT;
}

int hipModuleLoadData(void **module, const void *image) {
  const char *full = getenv("MOCK_FULL");
  return full && *full == '0' + current ? FAULT : hipMalloc(module, 1);
}

int hipModuleUnload(void *module) {
  return hipFree(module);
}

int hipModuleGetFunction(void **function, void *module, const char *name) {
  *function = module;
  return 0;
}

int hipFuncGetAttribute(int *value, int attribute, void *function) {
  *value = attribute == 0 ? 1024 : 0;
  return 0;
}

int hipModuleLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                          void *stream, void **arguments, void **extra) {
  const double *momenta = *(double **)arguments[0];
  double *values = *(double **)arguments[1];
  if (owner(function) != current || owner(momenta) != current || owner(values) != current ||
      strchr(getenv("MOCK_FAULTY"), '0' + current))
    return FAULT;
  for (size_t event = 0; event < *(size_t *)arguments[2]; event++) {
    const double pz = momenta[(event / PAGE * WIDTH + WIDTH - 1) * PAGE + event % PAGE];
    values[event] = pz * pz;
  }
  FILE *log = fopen(getenv("MOCK_LOG"), "a");
  fputc('0' + current, log);
  return fclose(log);
}

int hiprtcGetProgramLogSize(void *program, size_t *size) {
  *size = 0;
  return 0;
}

int hiprtcGetCodeSize(void *program, size_t *size) {
  *size = 0;
  return 0;
}

int amd_comgr_get_isa_count(size_t *count) {
  *count = 1;
  return 0;
}

int amd_comgr_get_isa_name(size_t index, const char **name) {
  *name = "amdgcn-amd-amdhsa--gfx90a";
  return 0;
}
