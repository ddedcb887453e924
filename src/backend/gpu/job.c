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
sk_status gpu_check_addresses(const Gpu *gpu, const void *const *addresses, int count,
                              sk_error *error) {
  int caller;
  bool refused = false;
  TRY(gpu_enter(gpu, &caller, error));
  for (int k = 0; k < count; k++)
    refused |= addresses[k] && gpu_is_pageable(&gpu->driver, addresses[k]);
  TRY(gpu_leave(gpu, caller, 0, "", error));
  if (refused)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "the job's place is SK_DEVICE, but the GPU's driver does not know all its arrays");
  return SK_OK;
}

static sk_status enter_for_job(const Gpu *gpu, const Job *job, int *caller, sk_error *error) {
  const void *addresses[JOB_ARRAYS];
  for (int k = 0; k < JOB_ARRAYS; k++)
    addresses[k] = job->array[k].data;
  TRY(gpu_check_addresses(gpu, addresses, JOB_ARRAYS, error));
  return gpu_enter(gpu, caller, error);
}

static sk_status run_on_device(const Kernel *kernel, const Job *job, sk_error *error) {
  int caller;
  TRY(enter_for_job(kernel->state, job, &caller, error));
  return gpu_leave(kernel->state, caller, enqueue_job(kernel, job), "enqueue the job", error);
}

sk_status gpu_wait(const Kernel *kernel, void *stream, sk_error *error) {
  const Gpu *gpu = kernel->state;
  int caller;
  TRY(gpu_enter(gpu, &caller, error));
  return gpu_leave(gpu, caller, gpu->driver.synchronise(stream), "finish the job", error);
}

static int fetch(const GpuDriver *driver, void *to, const void *from, size_t bytes, void *stream) {
  const int code = driver->stream_to_host(to, from, bytes, stream);
  return code ? code : driver->synchronise(stream);
}

static int fetch_event(const GpuDriver *driver, Paged array, u64 event, double *numbers,
                       void *stream) {
  int code = 0;
  for (int k = 0; k < array.width && array.data && !code; k++) {
    union {
      float narrow;
      double wide;
    } number = {0};
    const char *address = (char *)array.data + paged_index(array, event, k) * (u64)array.real_bytes;
    code = fetch(driver, &number, address, (size_t)array.real_bytes, stream);
    numbers[k] = array.real_bytes == 4 ? number.narrow : number.wide;
  }
  return code;
}

static int inspect(const Gpu *gpu, Job job, EventRule rule, FaultyEvent *fault) {
  const GpuDriver *driver = &gpu->driver;
  Paged *momenta = &job.array[JOB_MOMENTA], *alpha_s = &job.array[JOB_ALPHA_S];
  void *first;
  int code = driver->stream_allocate(&first, sizeof fault->event, job.stream);
  if (code)
    return code;
  code = driver->stream_fill(first, 0xff, sizeof fault->event, job.stream);
  if (!code)
    code = gpu_enqueue_for_events(gpu, gpu->inspect,
                                  (void *[]){&rule, momenta, alpha_s, &job.events, &first},
                                  job.events, job.stream);
  if (!code)
    code = fetch(driver, &fault->event, first, sizeof fault->event, job.stream);
  if (!code && fault->event < job.events)
    code = fetch_event(driver, *momenta, fault->event, fault->momenta, job.stream);
  if (!code && fault->event < job.events)
    code = fetch_event(driver, *alpha_s, fault->event, &fault->alpha_s, job.stream);
  const int freed = driver->stream_free(first, job.stream);
  return code ? code : freed;
}

sk_status gpu_inspect(const Kernel *kernel, const Job *job, EventRule rule, FaultyEvent *fault,
                      sk_error *error) {
  int caller;
  TRY(enter_for_job(kernel->state, job, &caller, error));
  return gpu_leave(kernel->state, caller, inspect(kernel->state, *job, rule, fault),
                   "check the momenta", error);
}

sk_status gpu_run(Kernel *kernel, const Job *job, sk_error *error) {
  return job->place == SK_HOST ? gpu_run_from_host(kernel, job, error)
                               : run_on_device(kernel, job, error);
}
