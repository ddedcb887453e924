/* Runs a job whose arrays are in host memory on a GPU. */
#ifndef SIGMAKIN_BACKEND_GPU_HOST_JOB_H
#define SIGMAKIN_BACKEND_GPU_HOST_JOB_H

#include "backend/backend.h"

/* Returns when the results are back in the caller's arrays. */
sk_status gpu_run_from_host(Kernel *kernel, const Job *job, sk_error *error);

#endif
