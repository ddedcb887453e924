/* The machine-level form of a codelet, for a CPU's vector unit. Unlike in expr/graph.h, negations
 * are explicit and inputs have addresses. A codelet is first a graph of SimdNodes, and after
 * instruction scheduling and register allocation a Listing. */
#ifndef SIGMAKIN_SIMD_SIMD_H
#define SIGMAKIN_SIMD_SIMD_H

#include "support/arena.h"

#include <stdbool.h>

typedef enum {
  SIMD_LOAD,
  SIMD_STORE,
  SIMD_COPY,
  SIMD_ADD,
  SIMD_SUBTRACT,
  SIMD_MULTIPLY,
  SIMD_FMA, /* a * b + c, which overwrites one of the three */
  SIMD_DIVIDE,
  SIMD_SQRT,
  SIMD_XOR,
  SIMD_AND,
  SIMD_AND_NOT,    /* ~a & b */
  SIMD_LESS,       /* all ones if a < b */
  SIMD_BLEND,      /* a ? b : c */
  SIMD_NARROW,     /* doubles to floats, in the lower half */
  SIMD_JOIN,       /* the lower halves of a and b */
  SIMD_UPPER_HALF, /* the upper half of a, moved to the lower half */
  SIMD_WIDEN       /* the floats of the lower half to doubles */
} SimdOp;

/* The arrays that a codelet can address. */
typedef enum {
  BASE_NONE,
  BASE_FRAME, /* the codelet's stack frame */
  BASE_WORK,
  BASE_MOMENTA,
  BASE_ARGUMENTS,
  BASE_CONSTANTS,
  BASE_COUNT
} Base;

/* The frame's layout, in vectors: the alpha_s ratio, up to two halves of the running total, and
 * then the spill slots. */
enum { NO_ENTRY = -1, FRAME_ALPHA_S_RATIO = 0, FRAME_TOTAL = 1, FRAME_SPILLS = 3 };

/* Element `offset` of the array `base`. Unless `entry` is NO_ENTRY, that entry of the task's table
 * row is added to the address. */
typedef struct {
  Base base;
  int entry, offset;
} Address;

/* Whether the array holds scalars, which are broadcast to all lanes, and not vectors. */
static inline bool base_is_scalar(Base base) {
  return base == BASE_ARGUMENTS || base == BASE_CONSTANTS;
}

enum { NEGATE_PRODUCT = 1, NEGATE_ADDEND = 2 };

typedef struct {
  SimdOp op;
  int in[3];       /* earlier nodes; 0 for none */
  int negations;   /* of an FMA: NEGATE_PRODUCT, NEGATE_ADDEND, both or 0 */
  Address address; /* of a load or a store; no store overwrites what a later node may load */
  int on_floats;   /* 1 if the arithmetic is in float, else 0 */
} SimdNode;

typedef ARRAY(SimdNode) SimdNodes; /* node 0 is not used */

enum { MOST_REGISTERS = 32, NO_OPERAND = -1, IN_MEMORY = -2 };

typedef struct {
  SimdOp op;
  int negations;
  int out, in[3]; /* registers; at most one input is IN_MEMORY */
  Address address;
  bool on_floats;
} Instruction;

typedef struct {
  ARRAY(Instruction) instructions;
  int frame_vectors;
} Listing;

typedef struct {
  int registers;
  bool avx512; /* AVX-512: operands can be broadcast, and adds use the multipliers' ports */
} VectorUnit;

/* In cycles. The pipeline model adds the latency of loads itself. */
static inline int simd_latency(SimdOp op) {
  switch (op) {
  case SIMD_ADD:
  case SIMD_SUBTRACT:
  case SIMD_UPPER_HALF:
    return 3;
  case SIMD_NARROW:
  case SIMD_WIDEN:
    return 6;
  case SIMD_MULTIPLY:
  case SIMD_FMA:
    return 4;
  case SIMD_DIVIDE:
    return 14;
  case SIMD_SQRT:
    return 21;
  case SIMD_LOAD:
  case SIMD_COPY:
    return 0;
  default:
    return 1;
  }
}

/* Whether the node has an input k that does not repeat an earlier input, as in x * x. */
static inline bool simd_new_input(const SimdNode *node, int k) {
  return node->in[k] && (k < 1 || node->in[k] != node->in[0]) &&
         (k < 2 || node->in[k] != node->in[1]);
}

#endif
