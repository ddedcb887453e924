/* Launches the matrix element's kernel, and provides the global memory that it may need. */
#include "backend/gpu/gpu.h"
#include "support/error.h"

enum { MAX_BLOCKS = 1 << 21 };   /* below every maker's limit on a grid */
enum { MOST_GUARDED = 1 << 21 }; /* events at once, so that one grid takes all doubtful ones */

/* The size of the grid. Blocks that loop over the events all take equally long, so the grid is
 * trimmed to whole waves (a wave is the blocks that are resident at once). A partial last wave
 * would leave multiprocessors idle for as long as a full one takes. */
static u64 kernel_blocks(const Kernel *kernel, u64 events) {
  const ProgramInfo *info = program_info(kernel->program);
  const int wave = ((const Gpu *)kernel->state)->processors * info->processor_blocks;
  const bool trimmed = info->blocks_loop && wave && wave < info->most_blocks;
  const u64 most = (u64)(info->most_blocks - (trimmed ? info->most_blocks % wave : 0));
  const u64 blocks = (events + (u64)info->block_events - 1) / (u64)info->block_events;
  return blocks < most ? blocks : most;
}

/* ---- Scratch memory: the parameters, if they are in global memory, and then the workspace */

static size_t parameter_bytes(const Kernel *kernel) {
  const ProgramInfo *info = program_info(kernel->program);
  return info->parameters == MEMORY_GLOBAL
             ? (size_t)info->arguments * (size_t)kernel->request.real_bytes
             : 0;
}

static size_t workspace_offset(const Kernel *kernel) {
  const size_t line = 256;
  return (parameter_bytes(kernel) + line - 1) / line * line;
}

static size_t own_scratch_bytes(const Kernel *kernel, u64 events) {
  return workspace_offset(kernel) +
         program_info(kernel->program)->block_global * kernel_blocks(kernel, events);
}

static u64 guarded_at_once(u64 events) {
  return events < MOST_GUARDED ? events : MOST_GUARDED;
}

/* A guarded kernel shares its workspace with the one that redoes events. Their list comes after. */
static size_t list_offset(const Kernel *kernel, u64 events) {
  const size_t own = own_scratch_bytes(kernel, events),
               other = own_scratch_bytes(kernel->redo, events);
  return own > other ? own : other;
}

static size_t scratch_bytes(const Kernel *kernel, u64 events) {
  return kernel->redo
             ? list_offset(kernel, events) + sizeof(unsigned) * (1 + guarded_at_once(events))
             : own_scratch_bytes(kernel, events);
}

/* The copy is asynchronous, but the driver has read a pageable source by the time it returns. */
static int send_parameters(const Kernel *kernel, void *scratch, void *stream) {
  const GpuDriver *driver = &((const Gpu *)kernel->state)->driver;
  const size_t bytes = parameter_bytes(kernel);
  return bytes ? driver->stream_to_device(scratch, kernel->rounded_arguments, bytes, stream) : 0;
}

/* ---- Launches */

static int enqueue_own_grids(const Kernel *kernel, const KernelArrays *arrays, char *scratch,
                             void *stream) {
  const Gpu *gpu = kernel->state;
  const ProgramInfo *info = program_info(kernel->program);
  const u64 grid_events =
      (u64)(info->blocks_loop ? MAX_BLOCKS : info->most_blocks) * (u64)info->block_events;
  void *const *functions = info->split_kernels ? gpu->phases : &gpu->evaluate;
  const int kernels = info->split_kernels ? info->split_kernels : 1;
  void *parameters = parameter_bytes(kernel) ? &scratch : kernel->rounded_arguments;
  void *workspace = scratch ? scratch + workspace_offset(kernel) : NULL;
  int code = 0;
  for (u64 first = 0; first < arrays->events && !code; first += grid_events) {
    u64 count = arrays->events - first < grid_events ? arrays->events - first : grid_events;
    /* A kernel with layout=soa takes this whole struct. Others read only its first member. */
    Paged momenta = array_from(arrays->momenta, first);
    void *values = array_from(arrays->values, first).data;
    void *alpha_s = array_from(arrays->alpha_s, first).data;
    void *breakdown = array_from(arrays->breakdown, first).data;
    void *arguments[] = {&momenta, &values, &count, parameters, &alpha_s, &breakdown, &workspace};
    for (int k = 0; k < kernels && !code; k++)
      code = gpu->driver.launch(functions[k], (unsigned)kernel_blocks(kernel, count), 1, 1,
                                (unsigned)info->block_threads, 1, 1, (unsigned)info->block_shared,
                                stream, arguments, NULL);
  }
  return code;
}

/* Only the GPU knows how many events are doubtful, so the last grid is large enough for all. */
static int enqueue_guarded(const Kernel *kernel, KernelArrays part, char *scratch, void *list,
                           void *stream) {
  int code = ((const Gpu *)kernel->state)->driver.stream_fill(list, 0, sizeof(unsigned), stream);
  part.breakdown = (Paged){list, 0, 1, sizeof(unsigned)};
  const Kernel *const steps[] = {kernel, kernel->judge, kernel->redo};
  for (int k = 0; k < 3 && !code; k++)
    code = enqueue_own_grids(steps[k], &part, scratch, stream);
  return code;
}

static int enqueue_grids(const Kernel *kernel, const KernelArrays *arrays, char *scratch,
                         void *stream) {
  if (!kernel->redo)
    return enqueue_own_grids(kernel, arrays, scratch, stream);
  int code = 0;
  for (u64 first = 0; first < arrays->events && !code; first += MOST_GUARDED) {
    const KernelArrays part = {.events = guarded_at_once(arrays->events - first),
                               .momenta = array_from(arrays->momenta, first),
                               .alpha_s = array_from(arrays->alpha_s, first),
                               .values = array_from(arrays->values, first)};
    code = enqueue_guarded(kernel, part, scratch, scratch + list_offset(kernel, arrays->events),
                           stream);
  }
  return code;
}

size_t gpu_most_scratch_bytes(const Kernel *kernel) {
  return scratch_bytes(kernel, UINT32_MAX);
}

static int enqueue_in(const Kernel *kernel, const KernelArrays *arrays, void *scratch,
                      void *stream) {
  const int code = send_parameters(kernel, scratch, stream);
  return code ? code : enqueue_grids(kernel, arrays, scratch, stream);
}

/* Unless the job has brought scratch memory, that is allocated and freed in stream order, so no
 * other stream can be using it. */
int gpu_enqueue_kernel(const Kernel *kernel, const KernelArrays *arrays, void *stream) {
  const GpuDriver *driver = &((const Gpu *)kernel->state)->driver;
  const size_t bytes = scratch_bytes(kernel, arrays->events);
  if (bytes <= arrays->workspace.size)
    return enqueue_in(kernel, arrays, arrays->workspace.data, stream);
  void *scratch;
  int code = driver->stream_allocate(&scratch, bytes, stream);
  if (code)
    return code;
  code = enqueue_in(kernel, arrays, scratch, stream);
  const int freed = driver->stream_free(scratch, stream);
  return code ? code : freed;
}

/* ---- Batches. They are evaluated repeatedly, so their scratch memory and graph are kept. */

static void forget_graph(Gpu *gpu) {
  if (gpu->launch_cache.graph)
    gpu->driver.instance_destroy(gpu->launch_cache.graph);
  gpu->launch_cache.graph = NULL;
  gpu->launch_cache.arrays.events = 0;
}

void gpu_clear_launch_cache(Gpu *gpu) {
  forget_graph(gpu);
  if (gpu->launch_cache.scratch)
    gpu->driver.device_free(gpu->launch_cache.scratch);
  gpu->launch_cache = (LaunchCache){0};
}

static int capture(const Kernel *kernel, const KernelArrays *arrays, void *stream) {
  Gpu *gpu = kernel->state;
  const GpuDriver *driver = &gpu->driver;
  int code = driver->capture_begin(stream, CAPTURE_RELAXED);
  if (code)
    return code;
  code = enqueue_grids(kernel, arrays, gpu->launch_cache.scratch, stream);
  void *graph = NULL, *instance = NULL;
  const int ended = driver->capture_end(stream, &graph);
  code = code ? code : ended;
  if (!code)
    code = driver->graph_instantiate(&instance, graph, 0);
  if (graph)
    driver->graph_destroy(graph);
  gpu->launch_cache.graph = code ? NULL : instance;
  return code;
}

/* The graph is recorded on a temporary stream, since the default stream cannot be captured. */
static int record_graph(const Kernel *kernel, const KernelArrays *arrays) {
  const GpuDriver *driver = &((const Gpu *)kernel->state)->driver;
  void *stream;
  int code = driver->stream_create(&stream, STREAM_NON_BLOCKING);
  if (code)
    return code;
  code = capture(kernel, arrays, stream);
  const int destroyed = driver->stream_destroy(stream);
  return code ? code : destroyed;
}

static bool is_prepared(const Kernel *kernel, const KernelArrays *arrays) {
  const LaunchCache *cache = &((const Gpu *)kernel->state)->launch_cache;
  return cache->arrays.events == arrays->events &&
         cache->arrays.momenta.data == arrays->momenta.data &&
         cache->arrays.values.data == arrays->values.data &&
         cache->parameter_changes == kernel->parameter_changes;
}

static int prepare(const Kernel *kernel, const KernelArrays *arrays) {
  Gpu *gpu = kernel->state;
  LaunchCache *cache = &gpu->launch_cache;
  forget_graph(gpu);
  const size_t bytes = scratch_bytes(kernel, arrays->events);
  if (bytes > cache->scratch_bytes) {
    gpu_clear_launch_cache(gpu);
    void *scratch;
    const int code = gpu->driver.device_allocate(&scratch, bytes);
    if (code)
      return code;
    cache->scratch = scratch;
    cache->scratch_bytes = bytes;
  }
  int code = send_parameters(kernel, cache->scratch, NULL);
  if (!code && kernel->request.switches.graph)
    code = record_graph(kernel, arrays);
  if (!code) {
    cache->arrays = *arrays;
    cache->parameter_changes = kernel->parameter_changes;
  }
  return code;
}

static int launch_and_wait(const Kernel *kernel, const KernelArrays *arrays) {
  const Gpu *gpu = kernel->state;
  int code = is_prepared(kernel, arrays) ? 0 : prepare(kernel, arrays);
  if (!code)
    code = gpu->launch_cache.graph ? gpu->driver.instance_launch(gpu->launch_cache.graph, NULL)
                                   : enqueue_grids(kernel, arrays, gpu->launch_cache.scratch, NULL);
  const int finished = gpu->driver.synchronise(NULL);
  return code ? code : finished;
}

/* All batches of a plan use one LaunchCache, hence the lock. It costs nothing, since the default
 * stream would serialise them anyway. */
sk_status gpu_evaluate(Kernel *kernel, Paged momenta, Paged values, u64 events, sk_error *error) {
  const Gpu *gpu = kernel->state;
  const KernelArrays arrays = {.events = events, .momenta = momenta, .values = values};
  int caller;
  TRY(gpu_enter(gpu, &caller, error));
  pthread_mutex_lock(&kernel->lock);
  const int code = launch_and_wait(kernel, &arrays);
  pthread_mutex_unlock(&kernel->lock);
  return gpu_leave(gpu, caller, code, "evaluate the matrix elements", error);
}
