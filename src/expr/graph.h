/* Real arithmetic as a graph that shares equal nodes and folds zeros, ones and signs. */
#ifndef SIGMAKIN_EXPR_GRAPH_H
#define SIGMAKIN_EXPR_GRAPH_H

#include "support/table.h"

#include <stdbool.h>

/* 0 is the number zero. Any other value is a node's index, negated to negate the node. */
typedef int Value;

enum { VALUE_ONE = 1, NO_COLUMN = -1 };

/* Only a kernel with both types converts. There a vector of floats has the lanes of two vectors of
 * doubles, its halves; without vectors there is only half 0. */
typedef enum { TYPE_DOUBLE, TYPE_FLOAT } Type;

/* A column is an integer that differs between the tasks that run one codelet. */
typedef enum {
  OP_NOTE,      /* a comment: notes[offset] */
  OP_CONSTANT,  /* constants[offset] */
  OP_LOAD,      /* the real `offset` of the workspace object at `column` */
  OP_MOMENTUM,  /* component `offset` of leg `column`; with halves, half by half */
  OP_ARGUMENT,  /* the kernel's argument `column` */
  OP_STRENGTH,  /* the event's alpha_s over the parameter aS */
  OP_ADD,       /* a + b */
  OP_MULTIPLY,  /* a * b */
  OP_FMA,       /* a * b + c */
  OP_INVERSE,   /* 1 / a */
  OP_SQRT,      /* sqrt(a) */
  OP_SELECT,    /* a < 0 ? b : c */
  OP_FLIP,      /* `column` ? -a : a */
  OP_NARROW,    /* the floats of the doubles a and, with halves, b */
  OP_WIDEN,     /* the doubles of half `offset` of the floats a */
  OP_PACK,      /* the floats a and, without halves, b as the bits of a double */
  OP_UNPACK,    /* a again if `offset` is 0, else b */
  OP_STORE,     /* a goes where OP_LOAD would find it */
  OP_BREAKDOWN, /* a is added to half `offset` of entry `column` of the event's breakdown */
  OP_RESULT     /* a is added to half `offset` of the event's result */
} Op;

typedef struct {
  Op op;
  Value in[3]; /* a, b, c */
  int column, offset;
  Type type; /* a constant has that of its user */
} Node;

static inline bool op_converts(Op op) {
  return op == OP_NARROW || op == OP_WIDEN || op == OP_PACK || op == OP_UNPACK;
}

static inline Type node_operand_type(const Node *node) {
  return op_converts(node->op) == (node->type == TYPE_FLOAT) ? TYPE_DOUBLE : TYPE_FLOAT;
}

/* Nodes stand in the order of their creation, which is the order in which they are computed. */
typedef struct {
  Arena *arena;
  Table shared;
  Type type; /* of the nodes that are added next, conversions apart */
  ARRAY(Node) nodes;
  ARRAY(long double) constants;
  ARRAY(const char *) notes;
} Graph;

Graph graph_create(Arena *arena);

Value graph_constant(Graph *graph, long double number);

/* `op` is OP_LOAD, OP_MOMENTUM, OP_ARGUMENT or OP_STRENGTH. */
Value graph_input(Graph *graph, Op op, int column, int offset);

Value graph_add(Graph *graph, Value a, Value b);
Value graph_multiply(Graph *graph, Value a, Value b);
Value graph_fma(Graph *graph, Value a, Value b, Value c);
Value graph_inverse(Graph *graph, Value a);
Value graph_sqrt(Graph *graph, Value a);
Value graph_select(Graph *graph, Value test, Value if_negative, Value otherwise);

/* With NO_COLUMN, `a` itself. */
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
