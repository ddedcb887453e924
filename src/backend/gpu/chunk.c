/* The scratch memory and the launches of one chunk of a job. */
#include "backend/gpu/chunk.h"

enum { LEAST_CHUNK = 256 }; /* events; a multiple of every page size */

/* Gives an array the next part of the scratch memory. */
static void carve(ChunkScratch *scratch, Paged *array) {
  array->data = scratch->memory ? scratch->memory + scratch->events * scratch->bytes_each : NULL;
  scratch->bytes_each += event_bytes(*array);
}

ChunkScratch gpu_chunk_scratch(const Kernel *kernel, const Job *job, void *memory, u64 events) {
  ChunkScratch scratch = {.memory = memory, .events = events, .arrays = kernel_shapes(kernel)};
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

/* The result is a power of two, so that jobs of growing size seldom need a larger buffer. */
u64 gpu_chunk_events(u64 events, size_t bytes_each, size_t most_bytes) {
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

int gpu_chunk_enqueue(const Kernel *kernel, Job job, KernelArrays arrays) {
  const Gpu *gpu = kernel->state;
  Paged *callers = job.array;
  arrays.events = job.events;
  arrays.workspace = job.workspace;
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
    code = gpu_enqueue_for_events(gpu, gpu->normalise, arguments, job.events, job.stream);
  return code;
}
