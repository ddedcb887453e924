
/* ---- NVIDIA's GPUs, through the driver alone. With device arrays a call only enqueues its work.
 * With host arrays the host packs and finishes the events, and waits for the kernels. */
#include <dlfcn.h>
#include <pthread.h>

enum { DEVICE = 1, CHUNK_BYTES = 1 << 27, HELPER_THREADS = 128, MOST_GPUS = 64 };
enum { PACK = KERNELS, FINISH, FUNCTIONS };
enum { POINTER_MEMORY_TYPE = 2, POINTER_DEVICE = 9, MEMORY_OF_HOST = 1, MOST_DYNAMIC_SHARED = 8 };

/* The machine code of each kernel, and then that of pack_events and finish_events. */
$images;

// clang-format off
#define DRIVER_CALLS(X) \
  X(cuInit, unsigned) \
  X(cuGetErrorString, int, const char **) \
  X(cuCtxGetDevice, int *) \
  X(cuDevicePrimaryCtxRetain, void **, int) \
  X(cuCtxPushCurrent_v2, void *) \
  X(cuCtxPopCurrent_v2, void **) \
  X(cuModuleLoadData, void **, const void *) \
  X(cuModuleGetFunction, void **, void *, const char *) \
  X(cuFuncSetAttribute, void *, int, int) \
  X(cuPointerGetAttribute, void *, int, const void *) \
  X(cuMemAllocAsync, void **, size_t, void *) \
  X(cuMemFreeAsync, void *, void *) \
  X(cuMemsetD8Async, void *, unsigned char, size_t, void *) \
  X(cuMemcpyAsync, void *, const void *, size_t, void *) \
  X(cuStreamSynchronize, void *) \
  X(cuLaunchKernel, void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
    void *, void **, void **)
// clang-format on
#define DECLARE(name, ...) static int (*name)(__VA_ARGS__);
#define FIND(name, ...) found = found && (*(void **)&name = dlsym(driver, #name));
#define TRY(call)                                                                                  \
  do {                                                                                             \
    const int code = (call);                                                                       \
    if (code)                                                                                      \
      return code;                                                                                 \
  } while (0)

DRIVER_CALLS(DECLARE)

typedef struct {
  void *context, *functions[FUNCTIONS];
} Gpu;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Gpu gpus[MOST_GPUS];

static const char *driver_problem(int code) {
  const char *text = NULL;
  if (code)
    cuGetErrorString(code, &text);
  return code && !text ? "the GPU's driver has failed" : text;
}

static const char *start_device(void) {
  pthread_mutex_lock(&lock);
  void *driver = cuLaunchKernel ? NULL : dlopen("libcuda.so.1", RTLD_NOW);
  int found = driver != NULL;
  DRIVER_CALLS(FIND)
  pthread_mutex_unlock(&lock);
  return cuLaunchKernel ? driver_problem(cuInit(0))
                        : "there is no NVIDIA driver for CUDA 11.2 or later";
}

static int load_functions(Gpu *gpu) {
  void *module = NULL;
  for (int k = 0; k < FUNCTIONS; k++) {
    if (k != FINISH)
      TRY(cuModuleLoadData(&module, images[k]));
    TRY(cuModuleGetFunction(&gpu->functions[k], module,
                            k == PACK     ? "pack_events"
                            : k == FINISH ? "finish_events"
                                          : "sigmakin_kernel"));
    if (k < KERNELS)
      TRY(cuFuncSetAttribute(gpu->functions[k], MOST_DYNAMIC_SHARED, shapes[k].block_shared));
  }
  return 0;
}

/* Makes the GPU's primary context current, which the caller's CUDA runtime uses too. */
static int enter(Gpu *gpu, int number) {
  if (!gpu->context)
    TRY(cuDevicePrimaryCtxRetain(&gpu->context, number));
  TRY(cuCtxPushCurrent_v2(gpu->context));
  const int code = gpu->functions[FINISH] ? 0 : load_functions(gpu);
  if (code)
    cuCtxPopCurrent_v2(&(void *){0});
  return code;
}

static int is_on_device(const void *array) {
  unsigned type = 0;
  return cuPointerGetAttribute(&type, POINTER_MEMORY_TYPE, array) == 0 && type != MEMORY_OF_HOST;
}

static int launch_helper(const Call *call, void *function, Chunk chunk) {
  return cuLaunchKernel(function, (chunk.slots + HELPER_THREADS - 1) / HELPER_THREADS, 1, 1,
                        HELPER_THREADS, 1, 1, 0, call->stream, (void *[]){&chunk}, NULL);
}

static int launch_kernel(const Call *call, const Gpu *gpu, Chunk chunk) {
  const KernelShape *shape = &shapes[chunk.kernel];
  unsigned long long events = chunk.events;
  unsigned blocks = (chunk.events + shape->block_events - 1) / shape->block_events;
  blocks = blocks < (unsigned)shape->most_blocks ? blocks : (unsigned)shape->most_blocks;
  void *workspace = NULL, *alpha_s = call->arrays.alpha_s ? chunk.alpha_s : NULL;
  if (chunk.entries)
    TRY(cuMemsetD8Async(chunk.breakdown, 0, breakdown_bytes(&chunk), call->stream));
  if (shape->workspace_bytes)
    TRY(cuMemAllocAsync(&workspace, blocks * shape->workspace_bytes, call->stream));
  void *arguments[] = {
      &chunk.momenta, &chunk.values,    &events,   (void *)arguments_of(call->handle, chunk.kernel),
      &alpha_s,       &chunk.breakdown, &workspace};
  const int code = cuLaunchKernel(gpu->functions[chunk.kernel], blocks, 1, 1, shape->block_threads,
                                  1, 1, shape->block_shared, call->stream, arguments, NULL);
  const int freed = workspace ? cuMemFreeAsync(workspace, call->stream) : 0;
  return code ? code : freed;
}

static int run_from_host(const Call *call, const Gpu *gpu, Chunk chunk, Chunk copy) {
  pack_on_host(&copy);
  TRY(cuMemcpyAsync(chunk.alpha_s, copy.alpha_s, (char *)copy.breakdown - (char *)copy.alpha_s,
                    call->stream));
  TRY(launch_kernel(call, gpu, chunk));
  TRY(cuMemcpyAsync(copy.values, chunk.values, sizeof(double) * chunk.slots, call->stream));
  if (chunk.entries)
    TRY(cuMemcpyAsync(copy.breakdown, chunk.breakdown, breakdown_bytes(&chunk), call->stream));
  TRY(cuStreamSynchronize(call->stream));
  finish_on_host(&copy);
  return 0;
}

/* `on_host` is NULL for device arrays. */
static int run_chunks(const Call *call, const Gpu *gpu, size_t slots, double *memory,
                      double *on_host) {
  for (size_t first = 0; first < call->count; first += slots)
    for (const int *kernel = call->kernels; kernel < call->kernels + call->kernel_count; kernel++) {
      const Chunk chunk = chunk_in(call, memory, slots, first, *kernel);
      if (on_host) {
        TRY(run_from_host(call, gpu, chunk, chunk_in(call, on_host, slots, first, *kernel)));
        continue;
      }
      TRY(launch_helper(call, gpu->functions[PACK], chunk));
      TRY(launch_kernel(call, gpu, chunk));
      TRY(launch_helper(call, gpu->functions[FINISH], chunk));
    }
  return 0;
}

static int run_on(const Call *call, int number, size_t slots, double *on_host) {
  pthread_mutex_lock(&lock);
  int code = enter(&gpus[number], number);
  pthread_mutex_unlock(&lock);
  if (code)
    return code;
  void *memory = NULL;
  code = cuMemAllocAsync(&memory, slots * bytes_of_slot(call), call->stream);
  if (!code)
    code = run_chunks(call, &gpus[number], slots, memory, on_host);
  const int freed = memory ? cuMemFreeAsync(memory, call->stream) : 0;
  cuCtxPopCurrent_v2(&(void *){0});
  return code ? code : freed;
}

/* A kernel that faulted on a host address would break the context for the whole application. */
static int is_mixed(const Arrays *all, int on_device) {
  const void *const others[] = {all->alpha_s,        all->random_colour, all->random_helicity,
                                all->random_diagram, all->flavour,       all->given_diagram,
                                all->value,          all->shares,        all->colour,
                                all->helicity,       all->diagram};
  int mixed = 0;
  for (size_t k = 0; k < sizeof others / sizeof *others; k++)
    mixed |= others[k] && is_on_device(others[k]) != on_device;
  return mixed;
}

/* Device arrays decide the GPU. Host arrays go to the thread's current one, or else to the first.
 */
static const char *run_call(const Call *call) {
  const int on_device = is_on_device(call->arrays.momenta);
  int number = 0;
  if (on_device ? cuPointerGetAttribute(&number, POINTER_DEVICE, call->arrays.momenta)
                : cuCtxGetDevice(&number))
    number = 0;
  if (number >= MOST_GPUS || is_mixed(&call->arrays, on_device))
    return "the arrays must all be in host memory, or all on one of the first 64 GPUs";
  const char *problem = on_device ? NULL : check_indices(call);
  if (problem)
    return problem;
  const size_t slots = slots_within(call, CHUNK_BYTES);
  double *on_host = on_device ? NULL : calloc(slots, bytes_of_slot(call));
  problem =
      on_device || on_host ? driver_problem(run_on(call, number, slots, on_host)) : "out of memory";
  free(on_host);
  return problem;
}
