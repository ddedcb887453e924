/* The arithmetic of the colour sum. The matrix is real, so real and imaginary parts go apart. */
#ifndef SIGMAKIN_COLOUR_SUM_H
#define SIGMAKIN_COLOUR_SUM_H

#include "colour/blocks.h"
#include "expr/graph.h"

enum { OPEN_PIVOTS = 6 };

/* A running sum of pivot * y^2; start from all zeros. Squares with equal pivots are added first. */
typedef struct {
  Value closed;
  int open;
  Value pivot[OPEN_PIVOTS], squares[OPEN_PIVOTS];
} ColourSum;

/* Adds the share of `block`, which may be the root, for one part of all partial amplitudes. */
void colour_sum_add(Graph *graph, ColourSum *sum, const ColourBlock *block,
                    const Value *amplitudes);
void colour_sum_add_square(Graph *graph, ColourSum *sum, Value pivot, Value y);
Value colour_sum_total(Graph *graph, ColourSum *sum);

#endif
