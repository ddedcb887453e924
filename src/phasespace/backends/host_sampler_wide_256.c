/* The sampler with double-double momenta, for AVX2. */
#if defined(__x86_64__)
#define DOUBLE_DOUBLE
#define LANES_TARGET "avx2,fma"
#define LANES 4
#define SAMPLER_NAME host_sampler_wide_256
#include "phasespace/backends/host_sampler_body.h"
#endif
