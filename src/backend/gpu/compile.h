/* The two modules of a plan, for a GPU of any maker. */
#ifndef SIGMAKIN_BACKEND_GPU_COMPILE_H
#define SIGMAKIN_BACKEND_GPU_COMPILE_H

#include "backend/backend.h"
#include "backend/rtc.h"

/* Random numbers, RAMBO and statistics for a request's legs, precision and pages. */
sk_status gpu_compile_batch_kernels(const Rtc *rtc, const Request *request, void **image,
                                    GpuUsage *usage, sk_error *error);

/* Those, and the matrix element from `source`. */
sk_status gpu_compile(Kernel *kernel, const Rtc *rtc, const char *source, sk_error *error);

#endif
