/* Importance sampling of the energy that a lepton beam radiates before it collides.
 *
 * The variable is a leg's loss, -log(x). The two losses add up to log(beams' s / partons' s), and
 * half their difference is the partons' rapidity. A loss is drawn with the shape of lepton_peak,
 * for an exponent near the density's own. The exponent 1 makes it flat, and so serves a beam of any
 * other kind. As in mappings.h, a *_volume is the inverse of a density, with that of the grid. */
#ifndef SIGMAKIN_PHASESPACE_LEPTON_PEAK_H
#define SIGMAKIN_PHASESPACE_LEPTON_PEAK_H

#include "pdf/spectra.h"
#include "phasespace/mappings.h"

/* The integral of lepton_peak from 0 to `loss`. */
PORTABLE Lanes loss_integral(Lanes loss, Lanes beta) {
  return loss * spectrum_power(lanes_max(loss, every_lane(LEPTON_PEAK_WIDTH)), beta - 1);
}

PORTABLE Lanes loss_draw(Lanes range, Lanes beta, Lanes fraction) {
  const Lanes area = fraction * loss_integral(range, beta);
  const Lanes flat = spectrum_power(every_lane(LEPTON_PEAK_WIDTH), beta);
  return lanes_choose(area < flat, LEPTON_PEAK_WIDTH * area / flat,
                      spectrum_power(lanes_max(area, flat), 1 / beta));
}

PORTABLE Lanes loss_volume(const double *edges, Lanes range, Lanes beta, Lanes loss) {
  const Lanes whole = positive(loss_integral(range, beta));
  return (double)GRID_BINS * grid_bin_width(edges, loss_integral(loss, beta) / whole) * whole /
         lepton_peak(loss, beta);
}

/* Draws the rapidity, between -edge and edge, of partons whose energy is already drawn. In the
 * lower half of the fractions leg 1 has the smaller loss, and in the upper half leg 0. */
PORTABLE Lanes peaked_rapidity_draw(Lanes edge, const Lanes *beta, Lanes fraction) {
  const LaneMask upper = fraction > 0.5;
  const Lanes loss =
      loss_draw(edge, lanes_choose(upper, beta[0], beta[1]), 2 * lanes_min(fraction, 1 - fraction));
  return lanes_choose(upper, edge - loss, loss - edge);
}

PORTABLE Lanes peaked_rapidity_volume(const double *edges, const Lanes *beta, const Lanes *loss) {
  const LaneMask upper = loss[0] < loss[1];
  const Lanes smaller = lanes_min(loss[0], loss[1]), own = lanes_choose(upper, beta[0], beta[1]);
  const Lanes whole = positive(loss_integral(0.5 * (loss[0] + loss[1]), own));
  const Lanes half = 0.5 * loss_integral(smaller, own) / whole;
  return 2.0 * GRID_BINS * grid_bin_width(edges, lanes_choose(upper, 1 - half, half)) * whole /
         lepton_peak(smaller, own);
}

#endif
