/* Turns a codelet's code into the nodes of a vector unit. */
#ifndef SIGMAKIN_SIGMAKIN_LOWER_H
#define SIGMAKIN_SIGMAKIN_LOWER_H

#include "sigmakin/codelet.h"
#include "simd/simd.h"

/* The array at BASE_CONSTANTS. A sign's entry picks one of the first two, 0 and -0. */
typedef struct {
  Arena *arena;
  Table numbers; /* of doubles */
} Constants;

Constants constants_create(Arena *arena);

/* False for code that only the C printer can express. */
bool lower_accepts(const Code *code);

SimdNodes lower_codelet(Arena *arena, const Codelet *codelet, Constants *constants);

#endif
