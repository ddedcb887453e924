#include "backend/gpu/gpu.h"

#include "backend/host/host.h"
#include "support/bits.h"
#include "support/error.h"

#include <stdio.h>
#include <stdlib.h>

/* Below every maker's limit on a grid, and a multiple of every page. */
enum { MAX_BLOCKS = 1 << 21 };

typedef struct {
  void *function;
  u64 blocks;
  int threads, shared_bytes;
  void **arguments;
  const char *action;
} Launch;

const char *gpu_error_text(const GpuDriver *driver, int code) {
  const char *text = NULL;
  if (driver->error_string)
    text = driver->error_string(code);
  else
    driver->error_text(code, &text);
  return text ? text : "unknown error";
}

sk_status gpu_check(const GpuDriver *driver, int code, const char *action, sk_error *error) {
  if (code == 0)
    return SK_OK;
  return FAIL(error, code == DRIVER_OUT_OF_MEMORY ? SK_ERROR_MEMORY : SK_ERROR_DEVICE,
              "the GPU cannot %s: %s (error %d)", action, gpu_error_text(driver, code), code);
}

sk_status gpu_enter(const Gpu *gpu, int *caller, sk_error *error) {
  *caller = 0;
  const GpuDriver *driver = &gpu->driver;
  int code = gpu->context ? driver->context_push(gpu->context) : driver->current_device(caller);
  if (!code && !gpu->context)
    code = driver->select_device(gpu->device);
  return gpu_check(driver, code, "enter its context", error);
}

sk_status gpu_leave(const Gpu *gpu, int caller, int code, const char *action, sk_error *error) {
  const GpuDriver *driver = &gpu->driver;
  void *context;
  const int left = gpu->context ? driver->context_pop(&context) : driver->select_device(caller);
  TRY(gpu_check(driver, code, action, error));
  return gpu_check(driver, left, "leave its context", error);
}

static int enqueue(const Gpu *gpu, Launch launch, void *stream) {
  return gpu->driver.launch(launch.function, (unsigned)launch.blocks, 1, 1,
                            (unsigned)launch.threads, 1, 1, (unsigned)launch.shared_bytes, stream,
                            launch.arguments, NULL);
}

static sk_status run(Gpu *gpu, Launch launch, sk_error *error) {
  int caller;
  TRY(gpu_enter(gpu, &caller, error));
  int code = enqueue(gpu, launch, NULL);
  if (!code)
    code = gpu->driver.synchronise(NULL);
  return gpu_leave(gpu, caller, code, launch.action, error);
}

static u64 blocks_for(u64 events, u64 block_events, u64 most) {
  const u64 blocks = (events + block_events - 1) / block_events;
  return blocks < most ? blocks : most;
}

/* ---- Loading */

sk_status gpu_connect(Gpu *gpu, sk_error *error) {
  void *context = NULL;
  if (gpu->driver.context_retain)
    TRY(gpu_check(&gpu->driver, gpu->driver.context_retain(&context, gpu->device),
                  "create a context", error));
  gpu->context = context;
  gpu->connected = true;
  return SK_OK;
}

static int load_function(const Gpu *gpu, GpuModule *module, const char *name, void **function) {
  if (!module->handle) {
    void *handle;
    const int code = gpu->driver.module_load(&handle, module->image);
    if (code)
      return code;
    module->handle = handle;
  }
  return gpu->driver.module_function(function, module->handle, name);
}

static int load_process(Gpu *gpu, int split_kernels) {
  if (!split_kernels)
    return load_function(gpu, &gpu->process, "sigmakin_kernel", &gpu->evaluate);
  int code = 0;
  for (int k = 0; k < split_kernels && !code; k++) {
    char name[32];
    snprintf(name, sizeof name, "sigmakin_phase%d", k);
    code = load_function(gpu, &gpu->process, name, &gpu->phases[k]);
  }
  return code;
}

static int load_functions(Gpu *gpu, int split_kernels) {
  int code = load_process(gpu, split_kernels);
  if (!code)
    code = load_function(gpu, &gpu->batch, "sigmakin_random", &gpu->random);
  if (!code)
    code = load_function(gpu, &gpu->batch, "sigmakin_xorwow", &gpu->xorwow);
  if (!code)
    code = load_function(gpu, &gpu->batch, "sigmakin_rambo", &gpu->rambo);
  if (!code)
    code = load_function(gpu, &gpu->batch, "sigmakin_tally", &gpu->tally);
  if (!code)
    code = load_function(gpu, &gpu->batch, "sigmakin_convert", &gpu->convert);
  if (!code)
    code = load_function(gpu, &gpu->batch, "sigmakin_share", &gpu->share);
  if (!code && !gpu->device_tallies)
    code = gpu->driver.device_allocate(&gpu->device_tallies, sizeof gpu->tallies);
  return code;
}

/* Code that the driver compiles as it loads has no log to tell its registers. */
static int ask_registers(Kernel *kernel, const GpuDriver *driver, void *function) {
  int registers = 0, bytes = 0;
  int code = driver->function_get(&registers, FUNCTION_REGISTERS, function);
  if (!code)
    code = driver->function_get(&bytes, FUNCTION_LOCAL_BYTES, function);
  kernel->registers = larger(kernel->registers, registers);
  kernel->spill_bytes = larger(kernel->spill_bytes, bytes);
  return code;
}

static sk_status prepare_function(Kernel *kernel, void *function, bool has_log, sk_error *error) {
  const Gpu *gpu = kernel->state;
  const GpuDriver *driver = &gpu->driver;
  const ProgramInfo *info = program_info(kernel->program);
  int caller, most_threads = 0, code = 0;
  TRY(gpu_enter(gpu, &caller, error));
  if (driver->function_set)
    code = driver->function_set(function, FUNCTION_MAX_DYNAMIC_SHARED, info->block_shared);
  if (!code)
    code = driver->function_get(&most_threads, FUNCTION_MAX_THREADS, function);
  if (!code && !has_log)
    code = ask_registers(kernel, driver, function);
  TRY(gpu_leave(gpu, caller, code, "give the kernel its shared memory", error));
  if (info->block_threads > most_threads)
    return FAIL(error, SK_ERROR_LIMIT,
                "the kernel has %d threads a block, but its %d registers a thread allow only %d",
                info->block_threads, kernel->registers, most_threads);
  return SK_OK;
}

sk_status gpu_load(Kernel *kernel, sk_error *error) {
  Gpu *gpu = kernel->state;
  const int split_kernels = program_info(kernel->program)->split_kernels;
  if (split_kernels && !gpu->phases)
    gpu->phases = calloc((size_t)split_kernels, sizeof *gpu->phases);
  if (split_kernels && !gpu->phases)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  int caller;
  TRY(gpu_enter(gpu, &caller, error));
  TRY(gpu_leave(gpu, caller, load_functions(gpu, split_kernels),
                "load the kernels (is the driver older than the compiler?)", error));
  const bool has_log = kernel->registers >= 0;
  for (int k = 0; k < split_kernels; k++)
    TRY(prepare_function(kernel, gpu->phases[k], has_log, error));
  return split_kernels ? SK_OK : prepare_function(kernel, gpu->evaluate, has_log, error);
}

void gpu_destroy(Kernel *kernel) {
  Gpu *gpu = kernel->state;
  if (!gpu)
    return;
  int caller;
  if (gpu->connected && gpu_enter(gpu, &caller, NULL) == SK_OK) {
    gpu_forget_replay(gpu);
    if (gpu->device_tallies)
      gpu->driver.device_free(gpu->device_tallies);
    if (gpu->staging)
      gpu->driver.pinned_free(gpu->staging);
    if (gpu->process.handle)
      gpu->driver.module_unload(gpu->process.handle);
    if (gpu->batch.handle)
      gpu->driver.module_unload(gpu->batch.handle);
    gpu_leave(gpu, caller, 0, "", NULL);
  }
  if (gpu->context)
    gpu->driver.context_release(gpu->device);
  free(gpu->phases);
  free(gpu->process.image);
  free(gpu->batch.image);
  free(gpu);
}

/* ---- Kernels */

int gpu_enqueue_for_events(const Gpu *gpu, void *function, void **arguments, u64 events,
                           void *stream) {
  const Launch launch = {.function = function,
                         .blocks = blocks_for(events, BATCH_BLOCK_THREADS, MAX_BLOCKS),
                         .threads = BATCH_BLOCK_THREADS,
                         .arguments = arguments};
  return enqueue(gpu, launch, stream);
}

static sk_status gpu_random(Kernel *kernel, Paged random, u64 events, u64 seed, u64 first_event,
                            sk_error *error) {
  Gpu *gpu = kernel->state;
  const Launch launch = {.function = gpu->random,
                         .blocks = blocks_for(events, BATCH_BLOCK_THREADS, MAX_BLOCKS),
                         .threads = BATCH_BLOCK_THREADS,
                         .arguments = (void *[]){&random.data, &events, &seed, &first_event},
                         .action = "draw random numbers"};
  return run(gpu, launch, error);
}

static sk_status gpu_xorwow(Kernel *kernel, Paged random, u64 events, XorwowStates states,
                            sk_error *error) {
  Gpu *gpu = kernel->state;
  const Launch launch = {.function = gpu->xorwow,
                         .blocks = blocks_for(events, BATCH_BLOCK_THREADS, MAX_BLOCKS),
                         .threads = BATCH_BLOCK_THREADS,
                         .arguments = (void *[]){&random.data, &events, &states},
                         .action = "draw random numbers"};
  return run(gpu, launch, error);
}

static sk_status gpu_rambo(Kernel *kernel, const RamboSetup *setup, Paged random, Paged momenta,
                           double *log_weights, u64 events, sk_error *error) {
  Gpu *gpu = kernel->state;
  void *arguments[] = {(void *)setup, &random.data, &momenta.data, &log_weights, &events};
  const Launch launch = {.function = gpu->rambo,
                         .blocks = blocks_for(events, BATCH_BLOCK_THREADS, MAX_BLOCKS),
                         .threads = BATCH_BLOCK_THREADS,
                         .arguments = arguments,
                         .action = "run RAMBO"};
  return run(gpu, launch, error);
}

static sk_status tally_alone(Kernel *kernel, Paged numbers, u64 events, Tally *tally,
                             sk_error *error) {
  Gpu *gpu = kernel->state;
  const u64 thread_events = 16;
  void *arguments[] = {&numbers.data, &numbers.real_bytes, &events, &gpu->device_tallies};
  const Launch launch = {.function = gpu->tally,
                         .blocks =
                             blocks_for(events, thread_events * BATCH_BLOCK_THREADS, TALLY_BLOCKS),
                         .threads = BATCH_BLOCK_THREADS,
                         .arguments = arguments,
                         .action = "sum the statistics"};
  TRY(run(gpu, launch, error));
  TRY(gpu_copy(kernel, SK_HOST, gpu->tallies, gpu->device_tallies, launch.blocks * sizeof(Tally),
               error));
  *tally = gpu->tallies[0];
  for (u64 block = 1; block < launch.blocks; block++)
    *tally = tally_merge(*tally, gpu->tallies[block]);
  return SK_OK;
}

/* The batches of a plan share one place for the blocks' tallies. */
static sk_status gpu_tally(Kernel *kernel, Paged numbers, u64 events, Tally *tally,
                           sk_error *error) {
  pthread_mutex_lock(&kernel->lock);
  const sk_status status = tally_alone(kernel, numbers, events, tally, error);
  pthread_mutex_unlock(&kernel->lock);
  return status;
}

/* ---- Memory */

sk_status gpu_copy(Kernel *kernel, sk_place destination, void *to, const void *from, size_t bytes,
                   sk_error *error) {
  Gpu *gpu = kernel->state;
  int caller;
  TRY(gpu_enter(gpu, &caller, error));
  const int code = destination == SK_DEVICE ? gpu->driver.copy_to_device(to, from, bytes)
                                            : gpu->driver.copy_to_host(to, from, bytes);
  return gpu_leave(gpu, caller, code, "copy memory", error);
}

static sk_status gpu_available(Kernel *kernel, size_t *bytes, sk_error *error) {
  Gpu *gpu = kernel->state;
  size_t total;
  int caller;
  TRY(gpu_enter(gpu, &caller, error));
  return gpu_leave(gpu, caller, gpu->driver.memory_info(bytes, &total), "tell its free memory",
                   error);
}

static sk_status gpu_allocate(Kernel *kernel, size_t bytes, void **memory, sk_error *error) {
  Gpu *gpu = kernel->state;
  int caller;
  TRY(gpu_enter(gpu, &caller, error));
  int code = gpu->driver.device_allocate(memory, bytes);
  if (!code) {
    code = gpu->driver.device_fill(*memory, 0, bytes);
    if (!code)
      code = gpu->driver.synchronise(NULL);
    if (code)
      gpu->driver.device_free(*memory);
  }
  return gpu_leave(gpu, caller, code, "allocate memory for the events", error);
}

static void gpu_release(Kernel *kernel, void *memory) {
  Gpu *gpu = kernel->state;
  int caller;
  if (gpu_enter(gpu, &caller, NULL) == SK_OK)
    gpu_leave(gpu, caller, gpu->driver.device_free(memory), "free memory", NULL);
}

static sk_status pinned_allocate(Kernel *kernel, size_t bytes, void **memory, sk_error *error) {
  Gpu *gpu = kernel->state;
  int caller;
  TRY(gpu_enter(gpu, &caller, error));
  TRY(gpu_leave(gpu, caller, gpu->driver.pinned_allocate(memory, bytes, 0),
                "pin host memory for the batch", error));
  host_touch(kernel, *memory, bytes);
  return SK_OK;
}

static void pinned_release(Kernel *kernel, void *memory) {
  Gpu *gpu = kernel->state;
  int caller;
  if (gpu_enter(gpu, &caller, NULL) == SK_OK)
    gpu_leave(gpu, caller, gpu->driver.pinned_free(memory), "free pinned memory", NULL);
}

const Place gpu_place = {.name = "GPU",
                         .available = gpu_available,
                         .allocate = gpu_allocate,
                         .release = gpu_release,
                         .random = gpu_random,
                         .xorwow = gpu_xorwow,
                         .rambo = gpu_rambo,
                         .tally = gpu_tally};

const Place pinned_place = {.name = "host",
                            .available = host_available,
                            .allocate = pinned_allocate,
                            .release = pinned_release,
                            .random = host_random,
                            .xorwow = host_xorwow,
                            .rambo = host_rambo,
                            .tally = host_tally};
