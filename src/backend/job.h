/* A job is one call's events, in the caller's own arrays, as a back end receives them. */
#ifndef SIGMAKIN_BACKEND_JOB_H
#define SIGMAKIN_BACKEND_JOB_H

#include "lanes/layout.h"
#include "sigmakin.h"
#include "system/files.h"

/* The inputs come before JOB_VALUES. */
enum { JOB_MOMENTA, JOB_ALPHA_S, JOB_VALUES, JOB_HELICITIES, JOB_FLOWS, JOB_ARRAYS };

typedef struct {
  u64 events;
  sk_place place;
  void *stream;
  Paged array[JOB_ARRAYS]; /* an array that is not used has a shape, but no data */
  /* GPU: device memory that the kernel may use, or none. A job with host arrays has it only if it
   * is serial: other threads keep the device busy, so its chunks take turns on its own stream. */
  Bytes workspace;
  bool is_serial;
} Job;

/* The arrays of a compiled kernel. The kernel adds to the breakdown, which must start as zeros. */
typedef struct {
  u64 events;
  Paged momenta, alpha_s, values, breakdown;
  Bytes workspace; /* as in a Job */
} KernelArrays;

static inline size_t event_bytes(Paged array) {
  return (size_t)array.width * (size_t)array.real_bytes;
}

static inline size_t array_bytes(Paged array, u64 events) {
  return round_up_to_page(events, array.page) * event_bytes(array);
}

static inline bool same_shape(Paged a, Paged b) {
  return a.page == b.page && a.real_bytes == b.real_bytes;
}

/* The part of an array from event `first` on. If `first` is in the middle of a page, the result is
 * valid only up to the end of that page. */
static inline Paged array_from(Paged array, u64 first) {
  if (array.data)
    array.data = (char *)array.data + paged_index(array, first, 0) * (u64)array.real_bytes;
  return array;
}

/* The part of a job from event `first` on, with at most `most` events. `first` must start a
 * page. */
static inline Job job_part(const Job *job, u64 first, u64 most) {
  Job part = *job;
  part.events = job->events - first < most ? job->events - first : most;
  for (int k = 0; k < JOB_ARRAYS; k++)
    part.array[k] = array_from(job->array[k], first);
  return part;
}

#endif
