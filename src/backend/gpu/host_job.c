/* Pipelines a job with host arrays through a GPU. The chunks rotate through a few slots, each with
 * its own stream and memory, so that the copies of one chunk overlap the kernels of the others. */
#include "backend/gpu/host_job.h"

#include "backend/gpu/chunk.h"
#include "backend/gpu/memory.h"
#include "backend/host/host.h"
#include "support/error.h"

#include <string.h>

enum { SLOTS = 3, SLOT_BYTES = 1 << 24, WANTED_CHUNKS = 8, LEAST_CHUNK_BYTES = 1 << 21 };
enum { COPY_GRAIN_BYTES = 1 << 16 };

typedef struct {
  void *stream;
  ChunkScratch device, pinned; /* `pinned` has no memory unless the job is staged */
  Job part;                    /* the chunk in flight; it has no events if the slot is idle */
} StreamSlot;

typedef struct {
  const Kernel *kernel;
  const GpuDriver *driver;
  const Job *job;
  u64 chunk;
  size_t slot_bytes;
  int slot_count;
  StreamSlot slots[SLOTS];
} CopyPipeline;

/* ---- Staging. The driver copies pageable memory through a pinned buffer on a single thread, at a
 * fraction of the bus's speed. Filling our own pinned buffer with all threads is faster. */

typedef struct {
  char *to;
  const char *from;
} HostCopy;

static void copy_range(const void *context, u64 first, u64 count) {
  const HostCopy *copy = context;
  memcpy(copy->to + first, copy->from + first, count);
}

static int copy_team(const Kernel *kernel, size_t bytes) {
  return host_team(kernel, 0.1 * (double)bytes);
}

static void copy_on_host(const Kernel *kernel, void *to, const void *from, size_t bytes) {
  host_parallel_for(copy_team(kernel, bytes), bytes, COPY_GRAIN_BYTES, copy_range,
                    &(HostCopy){to, from});
}

static bool staging_pays(const CopyPipeline *pipeline) {
  const Paged momenta = pipeline->job->array[JOB_MOMENTA];
  return pipeline->slot_count > 1 && pipeline->slot_bytes <= SLOT_BYTES &&
         copy_team(pipeline->kernel, array_bytes(momenta, pipeline->chunk)) > 1 &&
         gpu_is_pageable(pipeline->driver, momenta.data);
}

/* ---- A chunk */

static int start_chunk(const CopyPipeline *pipeline, StreamSlot *slot, u64 first) {
  slot->part = job_part(pipeline->job, first, pipeline->chunk);
  Job on_device = slot->part;
  on_device.stream = slot->stream;
  memcpy(on_device.array, slot->device.copy, sizeof on_device.array);
  int code = 0;
  for (int k = 0; k < JOB_VALUES && !code; k++) {
    const void *from = slot->part.array[k].data;
    if (!from)
      continue;
    const size_t bytes = array_bytes(slot->part.array[k], slot->part.events);
    if (slot->pinned.memory) {
      copy_on_host(pipeline->kernel, slot->pinned.copy[k].data, from, bytes);
      from = slot->pinned.copy[k].data;
    }
    code = pipeline->driver->stream_to_device(on_device.array[k].data, from, bytes, slot->stream);
  }
  return code ? code : gpu_chunk_enqueue(pipeline->kernel, on_device, slot->device.arrays);
}

/* Copies a chunk's results back. A copy to pageable memory blocks until the kernel ends, so it is
 * issued only after later chunks have been started. */
static int finish_chunk(const CopyPipeline *pipeline, StreamSlot *slot) {
  const Job part = slot->part;
  if (part.events == 0)
    return 0;
  slot->part.events = 0;
  const Paged *arrivals = slot->pinned.memory ? slot->pinned.copy : part.array;
  int code = 0;
  for (int k = JOB_VALUES; k < JOB_ARRAYS && !code; k++)
    if (part.array[k].data)
      code =
          pipeline->driver->stream_to_host(arrivals[k].data, slot->device.copy[k].data,
                                           array_bytes(part.array[k], part.events), slot->stream);
  if (!code)
    code = pipeline->driver->synchronise(slot->stream);
  for (int k = JOB_VALUES; k < JOB_ARRAYS && !code && slot->pinned.memory; k++)
    if (part.array[k].data)
      copy_on_host(pipeline->kernel, part.array[k].data, arrivals[k].data,
                   array_bytes(part.array[k], part.events));
  return code;
}

/* ---- All chunks */

static int run_chunks(CopyPipeline *pipeline) {
  const u64 events = pipeline->job->events, slots = (u64)pipeline->slot_count;
  int code = 0;
  for (u64 turn = 0; turn * pipeline->chunk < events + slots * pipeline->chunk && !code; turn++) {
    StreamSlot *slot = &pipeline->slots[turn % slots];
    code = finish_chunk(pipeline, slot);
    if (!code && turn * pipeline->chunk < events)
      code = start_chunk(pipeline, slot, turn * pipeline->chunk);
  }
  /* After an error, wait for the work in flight, since the next call will reuse its memory. */
  for (u64 k = 0; k < slots && code; k++)
    pipeline->driver->synchronise(pipeline->slots[k].stream);
  return code;
}

static int run_on_own_streams(CopyPipeline *pipeline) {
  /* Earlier work on the caller's stream may be writing the arrays. */
  int code = pipeline->driver->synchronise(pipeline->job->stream), made = 0;
  while (!code && made < pipeline->slot_count) {
    code = pipeline->driver->stream_create(&pipeline->slots[made].stream, STREAM_NON_BLOCKING);
    made += !code;
  }
  if (!code)
    code = run_chunks(pipeline);
  for (int k = 0; k < made; k++) {
    const int destroyed = pipeline->driver->stream_destroy(pipeline->slots[k].stream);
    code = code ? code : destroyed;
  }
  return code;
}

static int run_in(CopyPipeline *pipeline, char *device, char *pinned) {
  for (int k = 0; k < pipeline->slot_count; k++) {
    const size_t offset = (size_t)k * pipeline->slot_bytes;
    StreamSlot *slot = &pipeline->slots[k];
    slot->stream = pipeline->job->stream;
    slot->device =
        gpu_chunk_scratch(pipeline->kernel, pipeline->job, device + offset, pipeline->chunk);
    if (pinned)
      slot->pinned =
          gpu_chunk_scratch(pipeline->kernel, pipeline->job, pinned + offset, pipeline->chunk);
  }
  return pipeline->slot_count == 1 ? run_chunks(pipeline) : run_on_own_streams(pipeline);
}

/* Only one call at a time gets the pinned buffer. Concurrent calls do without, since their copies
 * already run in parallel. */
static int run_staged_or_not(CopyPipeline *pipeline, Gpu *gpu, char *device) {
  if (!staging_pays(pipeline) || atomic_exchange(&gpu->staging_taken, true))
    return run_in(pipeline, device, NULL);
  void *pinned = gpu->staging;
  int code = pinned ? 0 : gpu->driver.pinned_allocate(&pinned, (size_t)SLOTS * SLOT_BYTES, 0);
  if (!code) {
    gpu->staging = pinned;
    code = run_in(pipeline, device, pinned);
  }
  atomic_store(&gpu->staging_taken, false);
  return code;
}

/* The first chunk's copy overlaps nothing, so there should be several chunks, but no tiny ones. */
static u64 chunk_for(u64 events, size_t bytes_each) {
  const u64 least = gpu_chunk_events(events, bytes_each, LEAST_CHUNK_BYTES);
  const u64 wanted = gpu_chunk_events(events / WANTED_CHUNKS, bytes_each, SLOT_BYTES);
  return wanted > least ? wanted : least;
}

sk_status gpu_run_from_host(Kernel *kernel, const Job *job, sk_error *error) {
  Gpu *gpu = kernel->state;
  const size_t bytes_each = gpu_chunk_scratch(kernel, job, NULL, 0).bytes_each;
  const u64 slots = job->is_serial ? 1 : SLOTS;
  const u64 chunk = job->is_serial ? gpu_chunk_events(job->events, bytes_each, SLOT_BYTES)
                                   : chunk_for(job->events, bytes_each);
  const u64 chunks = (job->events + chunk - 1) / chunk;
  CopyPipeline pipeline = {.kernel = kernel,
                           .driver = &gpu->driver,
                           .job = job,
                           .chunk = chunk,
                           .slot_bytes = chunk * bytes_each,
                           .slot_count = chunks < slots ? (int)chunks : (int)slots};
  PoolBuffer *buffer;
  TRY(pool_take(kernel, (size_t)pipeline.slot_count * pipeline.slot_bytes, &buffer, error));
  int caller;
  sk_status status = gpu_enter(gpu, &caller, error);
  if (status == SK_OK)
    status = gpu_leave(gpu, caller, run_staged_or_not(&pipeline, gpu, buffer->memory),
                       "evaluate the matrix elements", error);
  pool_give_back(kernel, buffer);
  return status;
}
