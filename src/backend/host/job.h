/* A job on the host. Each thread takes a few pages at a time through scratch memory of its own,
 * which stays in its cache. */
#ifndef SIGMAKIN_BACKEND_HOST_JOB_H
#define SIGMAKIN_BACKEND_HOST_JOB_H

#include "backend/backend.h"

typedef struct {
  /* Computes whole pages on the calling thread. */
  void (*compute)(const Kernel *kernel, const KernelArrays *arrays, void *workspace);
  size_t workspace_bytes;
  double page_nanoseconds;
} HostKernel;

sk_status host_run(Kernel *kernel, HostKernel host, const Job *job, sk_error *error);

#endif
