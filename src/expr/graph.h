/* An expression graph of real arithmetic. Its constructors share equal nodes (common subexpression
 * elimination) and fold zeros, ones and signs, so that x * 0, x * 1 and -x add no node. */
#ifndef SIGMAKIN_EXPR_GRAPH_H
#define SIGMAKIN_EXPR_GRAPH_H

#include "support/table.h"

#include <stdbool.h>

/* A reference to a node, with a sign: k is the result of node k, -k is its negative, and 0 is the
 * number zero. */
typedef int Value;

enum { VALUE_ONE = 1, NO_COLUMN = -1 };

/* Only a kernel of mixed precision converts between these. On a CPU, a vector of floats has as many
 * lanes as two vectors of doubles, which are called its halves. A GPU has only half 0. */
typedef enum { TYPE_DOUBLE, TYPE_FLOAT } Type;

/* The operations, on the inputs a, b and c. One codelet runs for many tasks, such as all currents
 * of the same form. What differs between its tasks, such as an operand's address, a leg or a sign,
 * is a column of the codelet's table. `column` below stands for that column's value in the running
 * task. */
typedef enum {
  OP_NOTE,          /* a comment: notes[offset] */
  OP_CONSTANT,      /* constants[offset] */
  OP_LOAD,          /* real number `offset` of the workspace object at `column` */
  OP_MOMENTUM,      /* component `offset` of leg `column`; each half counts as a component */
  OP_ARGUMENT,      /* the kernel's argument `column` */
  OP_ALPHA_S_RATIO, /* the event's alpha_s over the model's parameter aS */
  OP_ADD,           /* a + b */
  OP_MULTIPLY,      /* a * b */
  OP_FMA,           /* a * b + c */
  OP_INVERSE,       /* 1 / a */
  OP_SQRT,          /* sqrt(a) */
  OP_SELECT,        /* a < 0 ? b : c */
  OP_FLIP,          /* `column` ? -a : a */
  OP_NARROW,        /* the doubles a, and on a CPU b for half 1, as floats */
  OP_WIDEN,         /* half `offset` of the floats a, as doubles */
  OP_PACK,          /* the floats a, and on a GPU b, stored in the bits of a double */
  OP_UNPACK,        /* the float that OP_PACK took as a if `offset` is 0, else as b */
  OP_STORE,         /* stores a where an OP_LOAD of this `column` and `offset` reads */
  OP_BREAKDOWN,     /* a is added to half `offset` of entry `column` of the event's breakdown */
  OP_RESULT         /* a is added to half `offset` of the event's result */
} Op;

typedef struct {
  Op op;
  Value in[3]; /* a, b, c */
  int column, offset;
  Type type; /* of the result; a constant takes the type of the node that uses it */
} Node;

static inline bool op_converts(Op op) {
  return op == OP_NARROW || op == OP_WIDEN || op == OP_PACK || op == OP_UNPACK;
}

static inline Type node_operand_type(const Node *node) {
  return op_converts(node->op) == (node->type == TYPE_FLOAT) ? TYPE_DOUBLE : TYPE_FLOAT;
}

/* Nodes are kept in the order of their creation, which is also the order of computation. */
typedef struct {
  Arena *arena;
  Table shared;
  Type type; /* the type that new nodes get, except conversions */
  ARRAY(Node) nodes;
  ARRAY(long double) constants;
  /* `roughly` numbers the constants as rounded to float, and `alike` lists those of each number. */
  Table roughly;
  ARRAY(Integers) alike;
  ARRAY(const char *) notes;
} Graph;

Graph graph_create(Arena *arena);

Value graph_constant(Graph *graph, long double number);

/* `op` is OP_LOAD, OP_MOMENTUM, OP_ARGUMENT or OP_ALPHA_S_RATIO. */
Value graph_input(Graph *graph, Op op, int column, int offset);

Value graph_add(Graph *graph, Value a, Value b);
Value graph_multiply(Graph *graph, Value a, Value b);
Value graph_fma(Graph *graph, Value a, Value b, Value c);
Value graph_inverse(Graph *graph, Value a);
Value graph_sqrt(Graph *graph, Value a);
Value graph_select(Graph *graph, Value test, Value if_negative, Value otherwise);

/* Negates `a` in the tasks whose `column` is 1. With NO_COLUMN, returns `a` itself. */
Value graph_flip(Graph *graph, Value a, int column);

Value graph_narrow(Graph *graph, Value low, Value high);
Value graph_widen(Graph *graph, Value a, int half);
Value graph_pack(Graph *graph, Value low, Value high);
Value graph_unpack(Graph *graph, Value a, int half);

void graph_store(Graph *graph, Value a, int column, int offset);
void graph_breakdown(Graph *graph, Value a, int column, int half);
void graph_result(Graph *graph, Value a, int half);
void graph_note(Graph *graph, const char *text);

#endif
