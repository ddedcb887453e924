/* Parton densities at any x and Q, inside the grid or outside it.
 *
 * LHAPDF's "continuation" is that of the MSTW fits. Below the first knot in x and above the last in
 * Q, a density follows the straight line through the two outermost knots, in logarithms. Below the
 * first knot in Q it is a power of Q^2. Each of these needs the interpolated density at no more
 * than two values of x and two of Q, which are called anchors here. */
#ifndef SIGMAKIN_PDF_EXTRAPOLATE_H
#define SIGMAKIN_PDF_EXTRAPOLATE_H

#include "pdf/interpolate.h"

/* Code that seldom runs should be small, and take few of a GPU's registers. */
#if defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__)
#define ROLLED _Pragma("unroll 1")
#else
#define ROLLED
#endif

enum { PDF_MOST_PARTONS = 14 }; /* six quarks, their antiquarks, the gluon and the photon */

/* The bounds keep a density finite however far outside the grid it is taken. */
PORTABLE Lanes pdf_power(Lanes base, Lanes exponent) {
  const Lanes growth = exponent * portable_log(base);
  return exponential(lanes_min(lanes_max(growth, every_lane(-690)), every_lane(150)));
}

/* The line through `edge` at 0 and `inner` at 1. Where both are clearly positive it is straight in
 * the density's logarithm, which keeps the density positive. */
PORTABLE Lanes pdf_line(Lanes edge, Lanes inner, Lanes position) {
  const LaneMask positive = (edge > 1e-3) & (inner > 1e-3);
  const Lanes one = every_lane(1);
  const Lanes ratio = lanes_choose(positive, inner, one) / lanes_choose(positive, edge, one);
  return lanes_choose(positive, edge * pdf_power(ratio, position),
                      edge + position * (inner - edge));
}

/* The density below the grid, where Q^2 is `share` times the lowest knot. `edge` is the density at
 * that knot, and `inner` the one 1% above it. The exponent goes from the anomalous dimension at the
 * knot to 1 at Q^2 = 0, so that the density vanishes with Q^2. */
PORTABLE Lanes pdf_fade(Lanes edge, Lanes inner, Lanes share) {
  const LaneMask measurable = (edge >= 1e-5) | (edge <= -1e-5);
  const Lanes one = every_lane(1);
  const Lanes slope = 100 * (inner - edge) / lanes_choose(measurable, edge, one);
  const Lanes dimension = lanes_choose(measurable, lanes_max(slope, every_lane(-2.5)), one);
  return edge * pdf_power(share, dimension * share + (1 - share));
}

/* The position of `value` on a logarithmic scale on which `edge` is at 0 and `inner` at 1. */
PORTABLE Lanes pdf_log_position(Lanes value, double edge, double inner) {
  const Lanes normal = lanes_min(lanes_max(value, every_lane(1e-300)), every_lane(1e300));
  return (portable_log(normal) - portable_log(every_lane(edge))) /
         portable_log(every_lane(inner / edge));
}

/* Replaces the values in `xf` in the lanes that the continuation covers. Like LHAPDF, it goes first
 * along Q and then along x above the grid's Q, and else first along x. */
PORTABLE void pdf_continue(const PdfGrid *grid, const double *table, Lanes x, Lanes q2,
                           const int *pdg, int count, Lanes *xf) {
  const LaneMask small_x = x < grid->x.least;
  const LaneMask low_q = q2<grid->q2.least, high_q = q2> grid->q2.most;
  const Lanes inner_x = lanes_choose(small_x, every_lane(grid->second_x), x);
  const Lanes inner_q2 = lanes_choose(high_q, every_lane(grid->penultimate_q2),
                                      lanes_choose(low_q, every_lane(1.01 * grid->q2.least), q2));
  /* Bit 0 of an anchor's number steps inwards along the first axis, and bit 1 along the second.
   * pdf_locate itself moves x and q2 to the edge. */
  Lanes anchors[4][PDF_MOST_PARTONS];
  ROLLED for (int anchor = 0; anchor < 4; anchor++) {
    const int first = anchor & 1, second = anchor & 2;
    const PdfPoint point =
        pdf_locate(grid, table, lanes_choose(high_q, second ? inner_x : x, first ? inner_x : x),
                   lanes_choose(high_q, first ? inner_q2 : q2, second ? inner_q2 : q2));
    ROLLED for (int k = 0; k < count; k++) {
      anchors[anchor][k] = pdf_interpolate(grid, table, &point, pdg[k]);
    }
  }
  const Lanes along_x =
      lanes_choose(small_x, pdf_log_position(x, grid->x.least, grid->second_x), every_lane(0));
  const Lanes along_first =
      lanes_choose(high_q, pdf_log_position(q2, grid->q2.most, grid->penultimate_q2), along_x);
  const Lanes share =
      lanes_choose(low_q, lanes_max(q2 / grid->q2.least, every_lane(1e-300)), every_lane(1));
  ROLLED for (int k = 0; k < count; k++) {
    const Lanes edge = pdf_line(anchors[0][k], anchors[1][k], along_first);
    const Lanes inner = pdf_line(anchors[2][k], anchors[3][k], along_first);
    const Lanes continued =
        lanes_choose(high_q, pdf_line(edge, inner, along_x), pdf_fade(edge, inner, share));
    if (pdf_has_column(grid, pdg[k]))
      xf[k] = lanes_choose(small_x | low_q | high_q, pdf_force_positive(grid, continued), xf[k]);
  }
}

/* x f(x, Q^2) for at most PDF_MOST_PARTONS flavours; 0 for one that the set lacks. Returns the
 * lanes that are outside the grid, or NaN. Where the set has no value for those, as with PDF_ERROR
 * or above the last knot in x, they get the one at the edge, and the caller may refuse them. */
PORTABLE LaneMask pdf_densities(const PdfGrid *grid, const double *table, Lanes x, Lanes q2,
                                const int *pdg, int count, Lanes *xf) {
  const PdfPoint point = pdf_locate(grid, table, x, q2);
  for (int k = 0; k < count; k++)
    xf[k] = pdf_has_column(grid, pdg[k])
                ? pdf_force_positive(grid, pdf_interpolate(grid, table, &point, pdg[k]))
                : every_lane(0);
  if (any_lane(point.outside) && grid->extrapolator == PDF_CONTINUATION)
    pdf_continue(grid, table, x, q2, pdg, count, xf);
  return point.outside;
}

#endif
