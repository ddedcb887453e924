/* Straight-line code: the nodes of a graph that its stores and results need, and their cost. */
#ifndef SIGMAKIN_EXPR_CODE_H
#define SIGMAKIN_EXPR_CODE_H

#include "expr/graph.h"

enum { SLOW_OPERATION = 8 }; /* what a division or a square root counts */

typedef struct {
  ARRAY(Node) nodes; /* values index these; node 0 stands for zero */
  const long double *constants;
  const char *const *notes;
  int operations;       /* an add, a multiply or a multiply-add counts 1 */
  int slow_operations;  /* divisions and square roots, which are in `operations` too */
  int float_operations; /* of the adds, multiplies and multiply-adds */
  int conversions;      /* between float and double */
  int loads, stores;    /* reals from and to the workspace */
  int momenta, flips, long_constants; /* those that need all of a double's digits */
  int peak_live;                      /* the most values that are computed and still needed */
} Code;

/* Drops unused nodes, and moves each input to just before its first use. */
Code code_from_graph(Arena *arena, const Graph *graph);

#endif
