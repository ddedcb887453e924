/* Runs a job on the host. Each thread takes a chunk of a few pages at a time, and converts it to
 * the kernel's layout in its own scratch memory, which stays in its cache. */
#ifndef SIGMAKIN_BACKEND_HOST_JOB_H
#define SIGMAKIN_BACKEND_HOST_JOB_H

#include "backend/backend.h"

typedef struct {
  /* Computes whole pages on the calling thread. */
  void (*compute)(const Kernel *kernel, const KernelArrays *arrays, void *workspace);
  size_t workspace_bytes;
  /* An estimate of the time for one page, which decides the chunk size and the number of
   * threads. */
  double page_nanoseconds;
} HostKernel;

sk_status host_run(Kernel *kernel, HostKernel host, const Job *job, sk_error *error);

#endif
