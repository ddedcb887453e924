/* A GPU works through a job in chunks of events, so that the scratch memory stays bounded. This
 * file lays out the scratch memory of one chunk, and enqueues its launches. */
#ifndef SIGMAKIN_BACKEND_GPU_CHUNK_H
#define SIGMAKIN_BACKEND_GPU_CHUNK_H

#include "backend/gpu/gpu.h"

/* The arrays that a chunk needs in addition to the caller's. One that it does not need has no data.
 */
typedef struct {
  char *memory;
  u64 events;
  size_t bytes_each;      /* of all these arrays, for one event */
  Paged copy[JOB_ARRAYS]; /* copies of the caller's arrays, if those are in host memory */
  KernelArrays arrays;    /* in the kernel's layout and precision, where the caller's differ */
} ChunkScratch;

/* Lays the arrays out in `memory`. Pass NULL to find only `bytes_each`. */
ChunkScratch gpu_chunk_scratch(const Kernel *kernel, const Job *job, void *memory, u64 events);

/* How many of a job's `events` go into one chunk. The result is a multiple of every page size, and
 * fits in `most_bytes` unless even the smallest chunk does not. */
u64 gpu_chunk_events(u64 events, size_t bytes_each, size_t most_bytes);

/* Enqueues the conversions and the kernel for `job`, whose arrays are in device memory. Where one
 * of `arrays` has no data, the kernel works directly on the job's array. */
int gpu_chunk_enqueue(const Kernel *kernel, Job job, KernelArrays arrays);

#endif
