/* Compiles the sampler for a GPU, at run time. */
#ifndef SIGMAKIN_PHASESPACE_BACKENDS_GPU_SAMPLER_H
#define SIGMAKIN_PHASESPACE_BACKENDS_GPU_SAMPLER_H

#include "backend/backend.h"

enum { SAMPLER_BLOCK_THREADS = 128 };

/* What a job does not need is left out of the GPU's code, where it would take registers. */
typedef struct {
  int nodes;      /* the most that a group's channels have */
  bool any_beams; /* sampler_is_plain does not hold */
  bool further_cuts;
  bool given_points; /* the kernels of gpu_given.inc are wanted too */
} SamplerNeeds;

/* Compiles gpu_sampler.inc for the kernel's GPU and number of legs. The caller frees the image. */
sk_status gpu_sampler_compile(Kernel *kernel, SamplerNeeds needs, void **image, sk_error *error);

#endif
