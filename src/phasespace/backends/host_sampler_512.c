/* The sampler for vectors of eight doubles: AVX-512. */
#if defined(__x86_64__)
#define LANES_TARGET "avx512f,avx512dq,avx512vl"
#define LANES 8
#define SAMPLER_NAME host_sampler_512
#include "phasespace/backends/host_sampler_body.h"
#endif
