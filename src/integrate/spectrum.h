/* How the sizes of weights are spread, and the ceilings that follow for unweighting. */
#ifndef SIGMAKIN_INTEGRATE_SPECTRUM_H
#define SIGMAKIN_INTEGRATE_SPECTRUM_H

#include "integrate/weight_sums.h"

enum { OCTAVE_BINS = 16, SPECTRUM_BINS = 24 * OCTAVE_BINS };

/* Of the sizes above `unit`; the last bin has no end. Start from zeros but for the unit. */
typedef struct {
  double unit;
  double count[SPECTRUM_BINS], sum[SPECTRUM_BINS];
} Spectrum;

void spectrum_add(Spectrum *spectrum, const double *weights, uint32_t count);
void spectrum_merge(Spectrum *spectrum, const Spectrum *more);

/* The ceilings of least sum that leave at most `excess` of the cross section above them. */
void spectra_ceilings(const Spectrum *spectra, const WeightSums *sums, int count, double excess,
                      double *ceilings);

#endif
