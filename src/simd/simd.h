/* Straight-line code as a vector unit runs it: signs are explicit, and inputs have addresses. */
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
  SIMD_UPPER_HALF, /* moved to the lower */
  SIMD_WIDEN       /* the floats of the lower half to doubles */
} SimdOp;

typedef enum {
  BASE_NONE,
  BASE_FRAME, /* the codelet's own, for spills */
  BASE_WORK,
  BASE_MOMENTA,
  BASE_ARGUMENTS,
  BASE_CONSTANTS,
  BASE_COUNT
} Base;

/* The total can have two halves. */
enum { NO_ENTRY = -1, FRAME_STRENGTH = 0, FRAME_TOTAL = 1, FRAME_SPILLS = 3 };

/* Element `offset` of an array, counted from where an entry of the task's table says. */
typedef struct {
  Base base;
  int entry, offset;
} Address;

/* Such arrays hold one number for all lanes. */
static inline bool base_is_scalar(Base base) {
  return base == BASE_ARGUMENTS || base == BASE_CONSTANTS;
}

enum { NEGATE_PRODUCT = 1, NEGATE_ADDEND = 2 };

typedef struct {
  SimdOp op;
  int in[3];       /* earlier nodes; 0 for none */
  int negations;   /* of an FMA */
  Address address; /* of a load or a store; no store overwrites what a later node may load */
  int on_floats;   /* 0 or 1, for arithmetic */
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
  bool wide; /* 512 bits: scalars can be operands, and adds share the multipliers' ports */
} VectorUnit;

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

/* Whether input k is there, and is not an earlier input again. */
static inline bool simd_new_input(const SimdNode *node, int k) {
  return node->in[k] && (k < 1 || node->in[k] != node->in[0]) &&
         (k < 2 || node->in[k] != node->in[1]);
}

#endif
