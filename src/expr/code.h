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

/* Drops unused nodes, and moves each input to just before its first use. */
Code code_from_graph(Arena *arena, const Graph *graph);

#endif
