/* The sampler for vectors of two doubles: SSE2 or NEON. */
#if defined(__x86_64__)
#define LANES_TARGET "sse2"
#else
#define LANES_TARGET "+simd"
#endif
#define LANES 2
#define SAMPLER_NAME host_sampler_128
#include "phasespace/backends/host_sampler_body.h"
