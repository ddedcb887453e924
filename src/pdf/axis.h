/* Builds the axes of grid.h from lists of knots, and appends them to the table. */
#ifndef SIGMAKIN_PDF_AXIS_H
#define SIGMAKIN_PDF_AXIS_H

#include "pdf/grid.h"
#include "pdf/metadata.h"

/* These two tests ensure that the square of a knot is a normal double, and that different knots
 * have different logarithms. */
static inline bool knot_in_range(double knot) {
  return knot >= 1e-100 && knot <= 1e100;
}

static inline bool knots_rise(double lower, double upper) {
  return upper > lower * (1 + 1e-12);
}

/* The first of one or more knots that is out of range or out of order, or -1. Knots may repeat, as
 * the first in x does in CT14qed, but not all be the same. */
int first_bad_knot(PdfNumbers knots);

/* Appends zeros, and returns where they start. */
unsigned table_extend(Arena *arena, PdfNumbers *table, size_t count);

/* Appends an axis whose cells start at `edges`. Their records are left as zeros. */
PdfAxis axis_add(Arena *arena, PdfNumbers *table, PdfNumbers edges, double most);

/* Appends an axis with a cell between each two knots, whose grid values lie `stride` apart. A
 * repeated knot starts a new subgrid. */
PdfAxis axis_add_knots(Arena *arena, PdfNumbers *table, PdfNumbers knots, unsigned stride);

static inline double *axis_record(const PdfAxis *axis, PdfNumbers table, int cell) {
  return table.at + axis->records + (size_t)cell * PDF_CELL_NUMBERS;
}

PdfNumbers squares_of(Arena *arena, PdfNumbers numbers);

#endif
