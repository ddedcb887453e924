/* Compiles the sampler for a GPU, at run time. */
#ifndef SIGMAKIN_PHASESPACE_BACKENDS_GPU_SAMPLER_H
#define SIGMAKIN_PHASESPACE_BACKENDS_GPU_SAMPLER_H

#include "backend/backend.h"

enum { SAMPLER_BLOCK_THREADS = 128 };

/* Compiles gpu_sampler.inc for the kernel's GPU and number of legs, and for channels with up to
 * `nodes` nodes. With `plain`, it serves only samplers for which sampler_is_plain holds. The
 * caller frees the image. */
sk_status gpu_sampler_compile(Kernel *kernel, int nodes, bool plain, void **image, sk_error *error);

#endif
