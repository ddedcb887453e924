/* Parton densities and alpha_s as LHAPDF 6 interpolates them (Buckley et al., Eur. Phys. J. C 75
 * (2015) 132): cubics in log x and log Q^2, whose slopes are means of finite differences. That is
 * a weighted sum of 4 x 4 values, and the weights serve all flavours. */
#ifndef SIGMAKIN_PDF_INTERPOLATE_H
#define SIGMAKIN_PDF_INTERPOLATE_H

#include "lanes/elementary.h"
#include "pdf/grid.h"

typedef struct {
  LaneBits corner; /* offset of the first of the 4 x 4 values */
  Lanes x_weight[4], q_weight[4];
  LaneMask outside; /* off the grid or NaN; the weights are then those at the edge */
} PdfPoint;

typedef struct {
  LaneBits record;
  Lanes position; /* from 0 to 1 */
} PdfCell;

/* A knot belongs to the cell above it, which decides the side at a flavour threshold. */
PORTABLE PdfCell pdf_find_cell(const PdfAxis *axis, const double *table, Lanes value) {
  const Lanes inside = lanes_min(lanes_max(value, every_lane(axis->least)), every_lane(axis->most));
  LaneBits number = {0};
  for (unsigned step = axis->half; step; step /= 2)
    number += bits_if(gather(table + axis->edges + step, number) <= inside, step);
  PdfCell cell;
  cell.record = axis->records + number * PDF_CELL_NUMBERS;
  cell.position = (portable_log(inside) - gather(table + PDF_CELL_LOG, cell.record)) *
                  gather(table + PDF_CELL_INVERSE_WIDTH, cell.record);
  return cell;
}

/* The weights of four successive knots at position `t` in the middle cell: linear interpolation,
 * corrected by the slopes of the cells below and above. */
PORTABLE void pdf_weights(Lanes t, Lanes below, Lanes above, Lanes *weight) {
  const Lanes zero = {0}, u = 1 - t, lower_slope = t * u * u, upper_slope = -t * t * u;
  const Lanes rise = t - 0.5 * (lanes_choose(below > 0, lower_slope, zero) +
                                lanes_choose(above > 0, upper_slope, zero));
  weight[0] = -below * lower_slope;
  weight[3] = above * upper_slope;
  weight[1] = 1 - rise - weight[0];
  weight[2] = rise - weight[3];
}

PORTABLE PdfPoint pdf_locate(const PdfGrid *grid, const double *table, Lanes x, Lanes q2) {
  const PdfCell in_x = pdf_find_cell(&grid->x, table, x);
  const PdfCell in_q = pdf_find_cell(&grid->q2, table, q2);
  const Lanes below = gather(table + PDF_CELL_BELOW, in_q.record);
  const Lanes above = gather(table + PDF_CELL_ABOVE, in_q.record);
  /* A subgrid with only two knots in Q is linear in log x too. */
  const Lanes cubic = lanes_choose(below + above > 0, every_lane(1), every_lane(0));
  PdfPoint point;
  pdf_weights(in_q.position, below, above, point.q_weight);
  pdf_weights(in_x.position, cubic * gather(table + PDF_CELL_BELOW, in_x.record),
              cubic * gather(table + PDF_CELL_ABOVE, in_x.record), point.x_weight);
  point.corner = lanes_to_index(gather(table + PDF_CELL_OFFSET, in_x.record) +
                                gather(table + PDF_CELL_OFFSET, in_q.record));
  point.outside = ((x >= grid->x.least) & (x <= grid->x.most) & (q2 >= grid->q2.least) &
                   (q2 <= grid->q2.most)) == 0;
  return point;
}

PORTABLE int pdf_has_column(const PdfGrid *grid, int pdg) {
  return pdg >= -PDF_MOST_CODE && pdg <= PDF_MOST_CODE && grid->column[pdg + PDF_MOST_CODE];
}

PORTABLE Lanes pdf_force_positive(const PdfGrid *grid, Lanes xf) {
  return lanes_max(xf, every_lane(grid->least_value));
}

/* x f(x, Q^2) before ForcePositive; 0 for a flavour that the set lacks. */
PORTABLE Lanes pdf_interpolate(const PdfGrid *grid, const double *table, const PdfPoint *point,
                               int pdg) {
  Lanes sum = {0};
  if (!pdf_has_column(grid, pdg))
    return sum;
  const double *row = table + grid->values + (grid->column[pdg + PDF_MOST_CODE] - 1);
  UNROLLED_ON_HOST_TOO for (int i = 0; i < 4; i++) {
    Lanes along_q = point->q_weight[0] * gather(row, point->corner);
    UNROLLED_ON_HOST_TOO for (u64 j = 1; j < 4; j++) {
      along_q += point->q_weight[j] * gather(row + j * grid->q_stride, point->corner);
    }
    sum += point->x_weight[i] * along_q;
    row += grid->x_stride;
  }
  return sum;
}

/* The Particle Data Group's expansion in 1 / log(Q^2 / Lambda^2). `b` is 1 / beta_0, and then
 * beta_i / beta_0^(i + 1). */
PORTABLE Lanes pdf_analytic_alpha_s(int loops, Lanes logarithm, const Lanes *b) {
  const Lanes y = 1 / logarithm, l = portable_log(logarithm);
  Lanes sum = every_lane(1);
  if (loops >= 2)
    sum -= y * b[1] * l;
  if (loops >= 3)
    sum += y * y * (b[1] * b[1] * (l * l - l - 1) + b[2]);
  if (loops >= 4)
    sum -= y * y * y *
           (b[1] * b[1] * b[1] * (((l - 2.5) * l - 2) * l + 0.5) + 3 * b[1] * b[2] * l - b[3] / 2);
  return b[0] * y * sum;
}

/* For a set that has alpha_s. Above the last knot it is constant, and below the first a power of
 * Q^2, as in LHAPDF. */
PORTABLE Lanes pdf_alpha_s(const PdfGrid *grid, const double *table, Lanes q2) {
  const PdfCell cell = pdf_find_cell(&grid->alpha_s, table, q2);
  Lanes c[4];
  UNROLLED_ON_HOST_TOO for (int i = 0; i < 4; i++) {
    c[i] = gather(table + PDF_CELL_DATA + i, cell.record);
  }
  const Lanes t = cell.position;
  if (grid->alpha_s_kind == PDF_ALPHA_S_ANALYTIC)
    return pdf_analytic_alpha_s(grid->alpha_s_loops, t, c);
  const Lanes cubic = c[0] + t * (c[1] + t * (c[2] + t * c[3]));
  const LaneMask below = q2 < grid->alpha_s.least;
  if (!any_lane(below))
    return cubic;
  const Lanes ratio = lanes_max(q2 / grid->alpha_s.least, every_lane(1e-30));
  const Lanes growth = grid->alpha_s_power * portable_log(ratio);
  const Lanes bounded = lanes_min(lanes_max(growth, every_lane(-100)), every_lane(100));
  return lanes_choose(below, cubic * exponential(bounded), cubic);
}

#endif
