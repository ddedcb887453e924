/* Loads a kernel's compiled modules onto the GPU, and releases all that the kernel holds there. */
#include "backend/gpu/gpu.h"
#include "support/bits.h"
#include "support/error.h"

#include <stdio.h>
#include <stdlib.h>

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
    code = load_function(gpu, &gpu->batch, "sigmakin_draw_rambo", &gpu->draw);
  if (!code)
    code = load_function(gpu, &gpu->batch, "sigmakin_tally", &gpu->tally);
  if (!code)
    code = load_function(gpu, &gpu->batch, "sigmakin_convert", &gpu->convert);
  if (!code)
    code = load_function(gpu, &gpu->batch, "sigmakin_normalise", &gpu->normalise);
  if (!code)
    code = load_function(gpu, &gpu->batch, "sigmakin_inspect", &gpu->inspect);
  if (!code && !gpu->device_tallies)
    code = gpu->driver.device_allocate(&gpu->device_tallies, sizeof gpu->tallies);
  return code;
}

/* Asks the driver for the registers. This is needed for PTX, which has no compiler log to read. */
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
    gpu_clear_launch_cache(gpu);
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
