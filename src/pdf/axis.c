#include "pdf/axis.h"

#include "lanes/elementary.h"

int first_bad_knot(PdfNumbers knots) {
  for (int i = 0; i < knots.count; i++)
    if (!knot_in_range(knots.at[i]) ||
        (i > 0 && knots.at[i] != knots.at[i - 1] && !knots_rise(knots.at[i - 1], knots.at[i])))
      return i;
  return knots.at[0] < knots.at[knots.count - 1] ? -1 : knots.count - 1;
}

unsigned table_extend(Arena *arena, PdfNumbers *table, size_t count) {
  const unsigned start = (unsigned)table->count;
  for (size_t i = 0; i < count; i++)
    PUSH(arena, *table, 0);
  return start;
}

PdfAxis axis_add(Arena *arena, PdfNumbers *table, PdfNumbers edges, double most) {
  int padded = 1;
  while (padded < edges.count)
    padded *= 2;
  PdfAxis axis = {.least = edges.at[0], .most = most, .half = (unsigned)padded / 2};
  axis.edges = (unsigned)table->count;
  for (int i = 0; i < padded; i++)
    PUSH(arena, *table, i < edges.count ? edges.at[i] : INFINITY);
  axis.records = table_extend(arena, table, (size_t)edges.count * PDF_CELL_NUMBERS);
  return axis;
}

/* The width of the cell from knot i to the next, or 0 if there is no such cell. */
static double width(PdfNumbers knots, int i) {
  if (i < 0 || i + 1 >= knots.count)
    return 0;
  return portable_log(knots.at[i + 1]) - portable_log(knots.at[i]);
}

static double half_ratio(double own, double neighbour) {
  return neighbour > 0 ? 0.5 * own / neighbour : 0;
}

PdfAxis axis_add_knots(Arena *arena, PdfNumbers *table, PdfNumbers knots, unsigned stride) {
  PdfNumbers edges = {.at = NEW(arena, double, knots.count)};
  for (int i = 0; i < knots.count; i++)
    if (width(knots, i) > 0)
      edges.at[edges.count++] = knots.at[i];
  const PdfAxis axis = axis_add(arena, table, edges, knots.at[knots.count - 1]);
  for (int i = 0, cell = 0; i < knots.count; i++) {
    const double own = width(knots, i);
    if (own == 0)
      continue;
    double *record = axis_record(&axis, *table, cell++);
    record[PDF_CELL_LOG] = portable_log(knots.at[i]);
    record[PDF_CELL_INVERSE_WIDTH] = 1 / own;
    record[PDF_CELL_OFFSET] = (double)i * stride;
    record[PDF_CELL_BELOW] = half_ratio(own, width(knots, i - 1));
    record[PDF_CELL_ABOVE] = half_ratio(own, width(knots, i + 1));
  }
  return axis;
}

PdfNumbers squares_of(Arena *arena, PdfNumbers numbers) {
  PdfNumbers squares = {NEW(arena, double, numbers.count), numbers.count, numbers.count};
  for (int i = 0; i < numbers.count; i++)
    squares.at[i] = numbers.at[i] * numbers.at[i];
  return squares;
}
