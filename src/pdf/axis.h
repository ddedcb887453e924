/* Lays the axes of grid.h out in a growing table. */
#ifndef SIGMAKIN_PDF_AXIS_H
#define SIGMAKIN_PDF_AXIS_H

#include "pdf/grid.h"
#include "pdf/metadata.h"

/* With such knots, squares are normal numbers, and different knots have different logarithms. */
static inline bool knot_in_range(double knot) {
  return knot >= 1e-100 && knot <= 1e100;
}

static inline bool knots_rise(double lower, double upper) {
  return upper > lower * (1 + 1e-12);
}

/* The first of one or more knots that is out of range or out of order, or -1. Knots may repeat, as
 * the first in x does in CT14qed, but not all be the same. */
int first_bad_knot(Numbers knots);

/* Appends zeros, and returns where they start. */
unsigned table_extend(Arena *arena, Numbers *table, size_t count);

/* Cells that start at `edges`, with records of zeros. */
PdfAxis axis_add(Arena *arena, Numbers *table, Numbers edges, double most);

/* Cells between knots, whose values are `stride` apart. A repeated knot starts a new subgrid. */
PdfAxis axis_add_knots(Arena *arena, Numbers *table, Numbers knots, unsigned stride);

static inline double *axis_record(const PdfAxis *axis, Numbers table, int cell) {
  return table.at + axis->records + (size_t)cell * PDF_CELL_NUMBERS;
}

Numbers squares_of(Arena *arena, Numbers numbers);

#endif
