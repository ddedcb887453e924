/* Writes the arithmetic of the colour sum into an expression graph, from the blocks of blocks.h.
 * The colour matrix is real, so the real and the imaginary parts of the amplitudes are summed
 * separately. */
#ifndef SIGMAKIN_COLOUR_SUM_H
#define SIGMAKIN_COLOUR_SUM_H

#include "colour/blocks.h"
#include "expr/graph.h"

enum { OPEN_PIVOTS = 6 };

/* A running sum of terms pivot * y^2, which starts as {0}. Few pivots are distinct, so the squares
 * of each are added up first, and multiplied by it once. Up to OPEN_PIVOTS such partial sums are
 * open at a time, since each takes a register. `closed` is the total of the earlier ones. */
typedef struct {
  Value closed;
  int open;
  Value pivot[OPEN_PIVOTS], squares[OPEN_PIVOTS];
} ColourSum;

/* Adds the share of `block` and its descendants. `amplitudes` has the real parts, or the imaginary
 * parts, of all partial amplitudes. */
void colour_sum_add(Graph *graph, ColourSum *sum, const ColourBlock *block,
                    const Value *amplitudes);
void colour_sum_add_square(Graph *graph, ColourSum *sum, Value pivot, Value y);
Value colour_sum_total(Graph *graph, ColourSum *sum);

#endif
