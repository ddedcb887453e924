/* A job on a GPU: a chain of launches on the caller's stream, a chunk at a time. */
#include "backend/gpu/job.h"

#include "support/error.h"

/* The scratch memory is enough to fill a GPU. The least chunk is a multiple of every page. */
enum { SCRATCH_BYTES = 1 << 26, LEAST_CHUNK = 256 };

static void carve(JobScratch *scratch, Paged *array) {
  array->data = scratch->memory ? scratch->memory + scratch->events * scratch->bytes_each : NULL;
  scratch->bytes_each += event_bytes(*array);
}

JobScratch gpu_job_scratch(const Kernel *kernel, const Job *job, void *memory, u64 events) {
  JobScratch scratch = {.memory = memory, .events = events, .arrays = kernel_shapes(kernel)};
  KernelArrays *arrays = &scratch.arrays;
  for (int k = 0; k < JOB_ARRAYS; k++) {
    scratch.copy[k] = job->array[k];
    if (job->place == SK_HOST && job->array[k].data)
      carve(&scratch, &scratch.copy[k]);
  }
  if (!same_shape(job->array[JOB_MOMENTA], arrays->momenta))
    carve(&scratch, &arrays->momenta);
  if (job->array[JOB_ALPHA_S].data && !same_shape(job->array[JOB_ALPHA_S], arrays->alpha_s))
    carve(&scratch, &arrays->alpha_s);
  if (!same_shape(job->array[JOB_VALUES], arrays->values))
    carve(&scratch, &arrays->values);
  if (arrays->breakdown.width)
    carve(&scratch, &arrays->breakdown);
  return scratch;
}

/* A power of two, so that jobs of rising size seldom need a larger block. */
u64 gpu_job_chunk(u64 events, size_t bytes_each, size_t most_bytes) {
  u64 chunk = LEAST_CHUNK;
  while (chunk < events && 2 * chunk * bytes_each <= most_bytes)
    chunk *= 2;
  return chunk;
}

static int convert(const Gpu *gpu, Paged to, Paged from, u64 events, void *stream) {
  if (to.data == from.data)
    return 0;
  return gpu_enqueue_for_events(gpu, gpu->convert, (void *[]){&to, &from, &events}, events, stream);
}

int gpu_job_enqueue(const Kernel *kernel, Job job, KernelArrays arrays) {
  const Gpu *gpu = kernel->state;
  Paged *callers = job.array;
  arrays.events = job.events;
  arrays.momenta = arrays.momenta.data ? arrays.momenta : callers[JOB_MOMENTA];
  arrays.alpha_s = arrays.alpha_s.data ? arrays.alpha_s : callers[JOB_ALPHA_S];
  arrays.values = arrays.values.data ? arrays.values : callers[JOB_VALUES];
  int code = convert(gpu, arrays.momenta, callers[JOB_MOMENTA], job.events, job.stream);
  if (!code)
    code = convert(gpu, arrays.alpha_s, callers[JOB_ALPHA_S], job.events, job.stream);
  if (!code && arrays.breakdown.data)
    code = gpu->driver.stream_fill(arrays.breakdown.data, 0,
                                   array_bytes(arrays.breakdown, job.events), job.stream);
  if (!code)
    code = gpu_enqueue_kernel(kernel, &arrays, job.stream);
  if (!code)
    code = convert(gpu, callers[JOB_VALUES], arrays.values, job.events, job.stream);
  void *arguments[] = {&callers[JOB_HELICITIES], &callers[JOB_FLOWS], &arrays.breakdown,
                       &arrays.values, &job.events};
  if (!code && arrays.breakdown.data)
    code = gpu_enqueue_for_events(gpu, gpu->share, arguments, job.events, job.stream);
  return code;
}

/* The stream's order lets every chunk use the same scratch memory. */
static int enqueue_chunks(const Kernel *kernel, const Job *job, void *memory, u64 chunk) {
  const JobScratch scratch = gpu_job_scratch(kernel, job, memory, chunk);
  int code = 0;
  for (u64 first = 0; first < job->events && !code; first += chunk)
    code = gpu_job_enqueue(kernel, job_part(job, first, chunk), scratch.arrays);
  return code;
}

/* The scratch memory comes and goes in the stream's order, so no other stream can be using it. */
static int enqueue_job(const Kernel *kernel, const Job *job) {
  const size_t bytes_each = gpu_job_scratch(kernel, job, NULL, 0).bytes_each;
  if (bytes_each == 0)
    return gpu_job_enqueue(kernel, *job, kernel_shapes(kernel));
  const GpuDriver *driver = &((const Gpu *)kernel->state)->driver;
  const u64 chunk = gpu_job_chunk(job->events, bytes_each, SCRATCH_BYTES);
  void *memory;
  int code = driver->stream_allocate(&memory, chunk * bytes_each, job->stream);
  if (code)
    return code;
  code = enqueue_chunks(kernel, job, memory, chunk);
  const int freed = driver->stream_free(memory, job->stream);
  return code ? code : freed;
}

bool gpu_is_pageable(const GpuDriver *driver, const void *memory) {
  unsigned type;
  return driver->pointer_attribute &&
         driver->pointer_attribute(&type, POINTER_MEMORY_TYPE, memory) == DRIVER_INVALID_VALUE;
}

/* A kernel that met a host address would ruin the context for the whole application. */
static bool has_host_address(const GpuDriver *driver, const Job *job) {
  for (int k = 0; k < JOB_ARRAYS; k++)
    if (job->array[k].data && gpu_is_pageable(driver, job->array[k].data))
      return true;
  return false;
}

static sk_status run_on_device(const Kernel *kernel, const Job *job, sk_error *error) {
  const Gpu *gpu = kernel->state;
  int caller;
  TRY(gpu_enter(gpu, &caller, error));
  const bool refused = has_host_address(&gpu->driver, job);
  const int code = refused ? 0 : enqueue_job(kernel, job);
  TRY(gpu_leave(gpu, caller, code, "enqueue the job", error));
  if (refused)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "the job's place is SK_DEVICE, but the GPU's driver does not know all its arrays");
  return SK_OK;
}

sk_status gpu_run(Kernel *kernel, const Job *job, sk_error *error) {
  return job->place == SK_HOST ? gpu_run_from_host(kernel, job, error)
                               : run_on_device(kernel, job, error);
}
