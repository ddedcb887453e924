/* AVX2. */
#if defined(__x86_64__)
#define LANES_TARGET "avx2,fma"
#define LANES 4
#define INTERPRETER_NAME interpret_wide_256
#include "sigmakin/interpret/interpret_wide_body.h"
#endif
