/* Instruction selection: lowers a codelet's expression nodes to those of a vector unit. */
#ifndef SIGMAKIN_SIGMAKIN_EMIT_LOWER_H
#define SIGMAKIN_SIGMAKIN_EMIT_LOWER_H

#include "sigmakin/recipe/codelet.h"
#include "simd/simd.h"

/* The constant pool, which is the array at BASE_CONSTANTS. It starts with 0 and -0. A task flips a
 * sign by an exclusive or with the one of these that its table entry selects. */
typedef struct {
  Arena *arena;
  Table numbers;  /* of doubles; in mixed precision, one of them may hold a float twice */
  bool of_floats; /* whether the printed array holds floats */
} ConstantPool;

ConstantPool constants_create(Arena *arena, const Request *request);

/* Whether the code can be lowered. If not, the codelet is printed as C. */
bool lower_accepts(const Code *code);

SimdNodes lower_codelet(Arena *arena, const Request *request, const Codelet *codelet,
                        ConstantPool *constants);

#endif
