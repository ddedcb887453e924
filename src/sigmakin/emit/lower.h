/* Turns a codelet's code into the nodes of a vector unit. */
#ifndef SIGMAKIN_SIGMAKIN_EMIT_LOWER_H
#define SIGMAKIN_SIGMAKIN_EMIT_LOWER_H

#include "sigmakin/schedule/codelet.h"
#include "simd/simd.h"

/* The array at BASE_CONSTANTS. A sign's entry picks 0 or the -0 after it. */
typedef struct {
  Arena *arena;
  Table numbers;  /* of doubles; beside those, a float is there twice in the bits of one */
  bool of_floats; /* whether the array is */
} Constants;

Constants constants_create(Arena *arena, const Request *request);

/* False for code that only the C printer can express. */
bool lower_accepts(const Code *code);

SimdNodes lower_codelet(Arena *arena, const Request *request, const Codelet *codelet,
                        Constants *constants);

#endif
