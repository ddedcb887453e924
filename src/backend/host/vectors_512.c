/* vectors_body.h, compiled for AVX-512. */
#if defined(__x86_64__)
#define LANES_TARGET "avx512f,avx512dq,avx512vl"
#define LANES 8
#define VECTORS_NAME host_vectors_512
#include "backend/host/vectors_body.h"
#endif
