/* Runs a job on a GPU. A job with device arrays is only enqueued, chunk by chunk, on the caller's
 * stream. One with host arrays goes to host_job.c. */
#include "backend/gpu/chunk.h"
#include "backend/gpu/host_job.h"
#include "backend/gpu/memory.h"
#include "support/error.h"

enum { SCRATCH_BYTES = 1 << 26 }; /* a chunk of this size keeps a whole GPU busy */

/* A stream runs its work in order, so all chunks can use the same scratch memory. */
static int enqueue_chunks(const Kernel *kernel, const Job *job, void *memory, u64 chunk) {
  const ChunkScratch scratch = gpu_chunk_scratch(kernel, job, memory, chunk);
  int code = 0;
  for (u64 first = 0; first < job->events && !code; first += chunk)
    code = gpu_chunk_enqueue(kernel, job_part(job, first, chunk), scratch.arrays);
  return code;
}

/* The scratch memory is allocated and freed in stream order, so no other stream can be using it. */
static int enqueue_job(const Kernel *kernel, const Job *job) {
  const size_t bytes_each = gpu_chunk_scratch(kernel, job, NULL, 0).bytes_each;
  if (bytes_each == 0)
    return gpu_chunk_enqueue(kernel, *job, kernel_shapes(kernel));
  const GpuDriver *driver = &((const Gpu *)kernel->state)->driver;
  const u64 chunk = gpu_chunk_events(job->events, bytes_each, SCRATCH_BYTES);
  void *memory;
  int code = driver->stream_allocate(&memory, chunk * bytes_each, job->stream);
  if (code)
    return code;
  code = enqueue_chunks(kernel, job, memory, chunk);
  const int freed = driver->stream_free(memory, job->stream);
  return code ? code : freed;
}

/* A kernel that faulted on a host address would break the context for the whole application. */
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
