/* The parts of a GPU's job that those with host arrays share with those on the device. */
#ifndef SIGMAKIN_BACKEND_GPU_JOB_H
#define SIGMAKIN_BACKEND_GPU_JOB_H

#include "backend/gpu/gpu.h"

/* The arrays that a job needs beside the caller's; the others have no data. */
typedef struct {
  char *memory; /* NULL while measuring */
  u64 events;
  size_t bytes_each;
  Paged copy[JOB_ARRAYS]; /* of arrays in host memory */
  KernelArrays arrays;
} JobScratch;

JobScratch gpu_job_scratch(const Kernel *kernel, const Job *job, void *memory, u64 events);

/* The events of a chunk: a multiple of every page, and within `most_bytes` if any is. */
u64 gpu_job_chunk(u64 events, size_t bytes_each, size_t most_bytes);

/* `job` has its arrays on the device. The kernel uses those in place that `arrays` lacks. */
int gpu_job_enqueue(const Kernel *kernel, Job job, KernelArrays arrays);

/* Whether the driver says that it neither allocated nor pinned this memory. HIP's is not asked. */
bool gpu_is_pageable(const GpuDriver *driver, const void *memory);

sk_status gpu_run_from_host(Kernel *kernel, const Job *job, sk_error *error);

#endif
