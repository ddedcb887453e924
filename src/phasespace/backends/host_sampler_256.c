/* The sampler for vectors of four doubles: AVX2. */
#if defined(__x86_64__)
#define LANES_TARGET "avx2"
#define LANES 4
#define SAMPLER_NAME host_sampler_256
#include "phasespace/backends/host_sampler_body.h"
#endif
