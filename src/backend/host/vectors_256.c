/* vectors_body.h, compiled for AVX2. */
#if defined(__x86_64__)
#define LANES_TARGET "avx2"
#define LANES 4
#define VECTORS_NAME host_vectors_256
#include "backend/host/vectors_body.h"
#endif
