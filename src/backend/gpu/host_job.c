/* A GPU's job with host arrays. Its chunks take turns in a few slots, each with a stream and memory
 * of its own, so that one chunk's copies overlap the others' kernels. */
#include "backend/gpu/host_job.h"

#include "backend/gpu/chunk.h"
#include "backend/gpu/memory.h"
#include "backend/host/host.h"
#include "support/error.h"

#include <string.h>

enum { SLOTS = 3, SLOT_BYTES = 1 << 24, WANTED_CHUNKS = 8, LEAST_CHUNK_BYTES = 1 << 21 };
enum { COPY_RUN_BYTES = 1 << 16 };

typedef struct {
  void *stream;
  ChunkScratch device, pinned; /* the second has no memory unless the job is staged */
  Job part;                    /* under way, unless it has no events */
} Slot;

typedef struct {
  const Kernel *kernel;
  const GpuDriver *driver;
  const Job *job;
  u64 chunk;
  size_t slot_bytes;
  int slot_count;
  Slot slots[SLOTS];
} Pipeline;

/* ---- Staging. The driver takes pageable memory through a pinned buffer on one thread, at a
 * fraction of the bus's speed. All threads together fill a pinned buffer faster. */

typedef struct {
  char *to;
  const char *from;
} Copy;

static void copy_run(const void *context, u64 first, u64 count) {
  const Copy *copy = context;
  memcpy(copy->to + first, copy->from + first, count);
}

static int copy_team(const Kernel *kernel, size_t bytes) {
  return host_team(kernel, 0.1 * (double)bytes);
}

static void copy_on_host(const Kernel *kernel, void *to, const void *from, size_t bytes) {
  host_share(copy_team(kernel, bytes), bytes, COPY_RUN_BYTES, copy_run, &(Copy){to, from});
}

static bool staging_pays(const Pipeline *line) {
  const Paged momenta = line->job->array[JOB_MOMENTA];
  return line->slot_count > 1 && line->slot_bytes <= SLOT_BYTES &&
         copy_team(line->kernel, array_bytes(momenta, line->chunk)) > 1 &&
         gpu_is_pageable(line->driver, momenta.data);
}

/* ---- A chunk */

static int start_chunk(const Pipeline *line, Slot *slot, u64 first) {
  slot->part = job_part(line->job, first, line->chunk);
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
      copy_on_host(line->kernel, slot->pinned.copy[k].data, from, bytes);
      from = slot->pinned.copy[k].data;
    }
    code = line->driver->stream_to_device(on_device.array[k].data, from, bytes, slot->stream);
  }
  return code ? code : gpu_chunk_enqueue(line->kernel, on_device, slot->device.arrays);
}

/* A copy to pageable memory waits for the kernel, so it comes only once later chunks are under way.
 */
static int finish_chunk(const Pipeline *line, Slot *slot) {
  const Job part = slot->part;
  if (part.events == 0)
    return 0;
  slot->part.events = 0;
  const Paged *arrivals = slot->pinned.memory ? slot->pinned.copy : part.array;
  int code = 0;
  for (int k = JOB_VALUES; k < JOB_ARRAYS && !code; k++)
    if (part.array[k].data)
      code = line->driver->stream_to_host(arrivals[k].data, slot->device.copy[k].data,
                                          array_bytes(part.array[k], part.events), slot->stream);
  if (!code)
    code = line->driver->synchronise(slot->stream);
  for (int k = JOB_VALUES; k < JOB_ARRAYS && !code && slot->pinned.memory; k++)
    if (part.array[k].data)
      copy_on_host(line->kernel, part.array[k].data, arrivals[k].data,
                   array_bytes(part.array[k], part.events));
  return code;
}

/* ---- All chunks */

static int run_chunks(Pipeline *line) {
  const u64 events = line->job->events, slots = (u64)line->slot_count;
  int code = 0;
  for (u64 turn = 0; turn * line->chunk < events + slots * line->chunk && !code; turn++) {
    Slot *slot = &line->slots[turn % slots];
    code = finish_chunk(line, slot);
    if (!code && turn * line->chunk < events)
      code = start_chunk(line, slot, turn * line->chunk);
  }
  /* The next call gets the memory, so nothing may be left under way. */
  for (u64 k = 0; k < slots && code; k++)
    line->driver->synchronise(line->slots[k].stream);
  return code;
}

static int run_on_own_streams(Pipeline *line) {
  /* Earlier work on the caller's stream may be writing the arrays. */
  int code = line->driver->synchronise(line->job->stream), made = 0;
  while (!code && made < line->slot_count) {
    code = line->driver->stream_create(&line->slots[made].stream, STREAM_NON_BLOCKING);
    made += !code;
  }
  if (!code)
    code = run_chunks(line);
  for (int k = 0; k < made; k++) {
    const int destroyed = line->driver->stream_destroy(line->slots[k].stream);
    code = code ? code : destroyed;
  }
  return code;
}

static int run_in(Pipeline *line, char *device, char *pinned) {
  for (int k = 0; k < line->slot_count; k++) {
    const size_t offset = (size_t)k * line->slot_bytes;
    Slot *slot = &line->slots[k];
    slot->stream = line->job->stream;
    slot->device = gpu_chunk_scratch(line->kernel, line->job, device + offset, line->chunk);
    if (pinned)
      slot->pinned = gpu_chunk_scratch(line->kernel, line->job, pinned + offset, line->chunk);
  }
  return line->slot_count == 1 ? run_chunks(line) : run_on_own_streams(line);
}

/* One call at a time has the pinned memory. Calls that overlap copy side by side anyway. */
static int run_staged_or_not(Pipeline *line, Gpu *gpu, char *device) {
  if (!staging_pays(line) || atomic_exchange(&gpu->staging_taken, true))
    return run_in(line, device, NULL);
  void *pinned = gpu->staging;
  int code = pinned ? 0 : gpu->driver.pinned_allocate(&pinned, (size_t)SLOTS * SLOT_BYTES, 0);
  if (!code) {
    gpu->staging = pinned;
    code = run_in(line, device, pinned);
  }
  atomic_store(&gpu->staging_taken, false);
  return code;
}

/* Enough chunks that the first copy, which nothing hides, is a small part, but no tiny ones. */
static u64 chunk_for(u64 events, size_t bytes_each) {
  const u64 least = gpu_chunk_events(events, bytes_each, LEAST_CHUNK_BYTES);
  const u64 wanted = gpu_chunk_events(events / WANTED_CHUNKS, bytes_each, SLOT_BYTES);
  return wanted > least ? wanted : least;
}

sk_status gpu_run_from_host(Kernel *kernel, const Job *job, sk_error *error) {
  Gpu *gpu = kernel->state;
  const size_t bytes_each = gpu_chunk_scratch(kernel, job, NULL, 0).bytes_each;
  const u64 chunk = chunk_for(job->events, bytes_each), chunks = (job->events + chunk - 1) / chunk;
  Pipeline line = {.kernel = kernel,
                   .driver = &gpu->driver,
                   .job = job,
                   .chunk = chunk,
                   .slot_bytes = chunk * bytes_each,
                   .slot_count = chunks < SLOTS ? (int)chunks : SLOTS};
  Block *block;
  TRY(pool_take(kernel, (size_t)line.slot_count * line.slot_bytes, &block, error));
  int caller;
  sk_status status = gpu_enter(gpu, &caller, error);
  if (status == SK_OK)
    status = gpu_leave(gpu, caller, run_staged_or_not(&line, gpu, block->memory),
                       "evaluate the matrix elements", error);
  pool_give_back(kernel, block);
  return status;
}
