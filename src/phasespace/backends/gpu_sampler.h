/* Compiles gpu_sampler.inc. */
#ifndef SIGMAKIN_PHASESPACE_BACKENDS_GPU_SAMPLER_H
#define SIGMAKIN_PHASESPACE_BACKENDS_GPU_SAMPLER_H

#include "backend/backend.h"

enum { SAMPLER_BLOCK_THREADS = 128 };

/* For the kernel's GPU and number of legs, and channels with up to `nodes` nodes. The caller frees
 * the image. */
sk_status gpu_sampler_compile(Kernel *kernel, int nodes, void **image, sk_error *error);

#endif
