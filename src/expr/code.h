/* Straight-line code: the nodes of a graph that its stores and results need, and their cost. */
#ifndef SIGMAKIN_EXPR_CODE_H
#define SIGMAKIN_EXPR_CODE_H

#include "expr/graph.h"

enum { SLOW_OPERATION = 8 }; /* a division or a square root counts as this many operations */

typedef struct {
  ARRAY(Node) nodes; /* a Value is an index into these; node 0 stands for zero */
  const long double *constants;
  const char *const *notes;
  int operations;       /* an add, a multiply or a multiply-add counts 1 */
  int slow_operations;  /* divisions and square roots, which are in `operations` too */
  int float_operations; /* those adds, multiplies and multiply-adds that are in float */
  int conversions;      /* between float and double */
  int loads, stores;    /* reals from and to the workspace */
  int momenta, flips, long_constants; /* a long constant is one that a float cannot hold */
  int peak_live;                      /* the most values that are live at once */
} Code;

static inline bool op_has_effect(Op op) {
  return op == OP_STORE || op == OP_BREAKDOWN || op == OP_RESULT;
}

/* Constants and arguments need no register, since every target can take them as memory operands. */
static inline bool op_takes_register(Op op) {
  return op != OP_NOTE && op != OP_CONSTANT && op != OP_ARGUMENT && !op_has_effect(op);
}

/* These drop unused nodes, and move each input to just before its first use. */
Code code_without_dead_nodes(Arena *arena, Arena *scratch, const Code *old);
Code code_from_graph(Arena *arena, const Graph *graph);

#endif
