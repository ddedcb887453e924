/* vectors_body.h, compiled for SSE2 or NEON. */
#if defined(__x86_64__)
#define LANES_TARGET "sse2"
#else
#define LANES_TARGET "+simd"
#endif
#define LANES 2
#define VECTORS_NAME host_vectors_128
#include "backend/host/vectors_body.h"
