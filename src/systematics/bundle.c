#include "systematics/bundle.h"

#include "pdf/extrapolate.h"

#include <string.h>

Bundle bundle_of(const Pdf *pdf) {
  return (Bundle){pdf->grid, pdf->table, 1, pdf->table_count};
}

/* A table has the axes and alpha_s first, and ends with the values. */
static bool are_alike(const Pdf *a, const Pdf *b) {
  const PdfGrid *first = &a->grid, *second = &b->grid;
  return a->table_count == b->table_count && first->values == second->values &&
         first->x.most == second->x.most && first->q2.most == second->q2.most &&
         first->alpha_s_kind == second->alpha_s_kind &&
         first->alpha_s_loops == second->alpha_s_loops &&
         first->alpha_s_power == second->alpha_s_power &&
         first->least_value == second->least_value && first->extrapolator == second->extrapolator &&
         memcmp(first->column, second->column, sizeof first->column) == 0 &&
         memcmp(a->table, b->table, first->values * sizeof *a->table) == 0;
}

static void stretch_offsets(const PdfAxis *axis, double *table, int factor) {
  const unsigned most_cells = axis->half ? 2 * axis->half : 1;
  for (unsigned cell = 0; cell < most_cells && isfinite(table[axis->edges + cell]); cell++)
    table[axis->records + cell * PDF_CELL_NUMBERS + PDF_CELL_OFFSET] *= factor;
}

Bundle bundle_create(Arena *arena, Pdf *const *members, int count) {
  const Pdf *first = members[0];
  const size_t head = first->grid.values, values = first->table_count - head;
  size_t taken = 1;
  while (taken < (size_t)count && taken < MOST_BUNDLED && head + (taken + 1) * values < INT_MAX &&
         are_alike(first, members[taken]))
    taken++;
  double *table = NEW(arena, double, head + taken * values);
  memcpy(table, first->table, head * sizeof *table);
  for (size_t k = 0; k < values; k++)
    for (size_t member = 0; member < taken; member++)
      table[head + k * taken + member] = members[member]->table[head + k];
  Bundle bundle = {first->grid, table, (int)taken, head + taken * values};
  bundle.grid.x_stride *= (unsigned)taken;
  bundle.grid.q_stride *= (unsigned)taken;
  stretch_offsets(&bundle.grid.x, table, bundle.count);
  stretch_offsets(&bundle.grid.q2, table, bundle.count);
  return bundle;
}

/* Seen through a grid whose values start at one member's, the table is that of a lone member. */
static void take_one_by_one(const Bundle *bundle, int pdg, unsigned start, double x, double q2,
                            double *xf) {
  PdfGrid grid = bundle->grid;
  grid.column[pdg + PDF_MOST_CODE] = 1;
  for (int member = 0; member < bundle->count; member++) {
    grid.values = start + (unsigned)member;
    pdf_densities(&grid, bundle->table, x, q2, &pdg, 1, &xf[member]);
  }
}

void bundle_densities(const Bundle *bundle, int pdg, double x, double q, double *xf) {
  const PdfGrid *grid = &bundle->grid;
  const int count = bundle->count;
  memset(xf, 0, sizeof *xf * (size_t)count);
  if (!pdf_has_column(grid, pdg))
    return;
  const unsigned start = grid->values + (grid->column[pdg + PDF_MOST_CODE] - 1U) * (unsigned)count;
  const PdfPoint point = pdf_locate(grid, bundle->table, x, q * q);
  if (point.outside) {
    take_one_by_one(bundle, pdg, start, x, q * q, xf);
    return;
  }
  const size_t step = grid->q_stride;
  const double *along_q = point.q_weight;
  for (size_t i = 0; i < 4; i++) {
    const double *row = bundle->table + start + point.corner + i * grid->x_stride;
#pragma omp simd
    for (int member = 0; member < count; member++)
      xf[member] += point.x_weight[i] *
                    (along_q[0] * row[member] + along_q[1] * row[member + step] +
                     along_q[2] * row[member + 2 * step] + along_q[3] * row[member + 3 * step]);
  }
  for (int member = 0; member < count; member++)
    xf[member] = pdf_force_positive(grid, xf[member]);
}

double bundle_alpha_s(const Bundle *bundle, double q) {
  return pdf_alpha_s(&bundle->grid, bundle->table, q * q);
}
