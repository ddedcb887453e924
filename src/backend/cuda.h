/* The parts of the cuda back end that need no plan. */
#ifndef SIGMAKIN_BACKEND_CUDA_H
#define SIGMAKIN_BACKEND_CUDA_H

#include "backend/nvrtc.h"
#include "sigmakin/compiler.h"

/* SK_OK if there is a GPU, and an NVRTC that can compile for it. */
sk_status cuda_available(sk_error *error);

/* Compiles random numbers, RAMBO and statistics for a request's legs, precision and pages. */
sk_status cuda_compile_batch_kernels(const Nvrtc *nvrtc, const Request *request, int capability,
                                     void **image, GpuUsage *usage, sk_error *error);

#endif
