/* Compiles the two modules of a GPU kernel: the matrix element, and the helpers of
 * gpu_batch.inc. */
#ifndef SIGMAKIN_BACKEND_GPU_COMPILE_H
#define SIGMAKIN_BACKEND_GPU_COMPILE_H

#include "backend/backend.h"
#include "backend/rtc.h"

/* Compiles the helpers for the request's number of legs, precision and page size. */
sk_status gpu_compile_batch_kernels(const Rtc *rtc, const Request *request, void **image,
                                    GpuUsage *usage, sk_error *error);

/* Compiles the helpers, and the matrix element from `source`. */
sk_status gpu_compile(Kernel *kernel, const Rtc *rtc, const char *source, sk_error *error);

#endif
