/* A histogram of |weight|, from which the ceilings for unweighting are chosen.
 *
 * A ceiling is what event generators call the maximum weight: a trial is kept with probability
 * |weight| / ceiling. A higher ceiling costs more trials for each event. A lower one leaves more
 * events overweight, which means that their weight exceeds it. */
#ifndef SIGMAKIN_INTEGRATE_SPECTRUM_H
#define SIGMAKIN_INTEGRATE_SPECTRUM_H

#include "integrate/weight_sums.h"

enum { OCTAVE_BINS = 16, SPECTRUM_BINS = 24 * OCTAVE_BINS };

/* The number and the sum of the |weights| above `unit`, in OCTAVE_BINS bins for each factor of two.
 * The last bin also takes all larger ones. Set `unit` and zero the rest before use. */
typedef struct {
  double unit;
  double count[SPECTRUM_BINS], sum[SPECTRUM_BINS];
} Spectrum;

void spectrum_add(Spectrum *spectrum, const double *weights, uint32_t count);
/* Adds a size that stands for `count` of them. */
void spectrum_add_many(Spectrum *spectrum, double size, double count);
void spectrum_merge(Spectrum *spectrum, const Spectrum *more);

/* Returns the lowest edge of a bin, above which the sizes' parts add up to at most `excess`. */
double spectrum_bound(const Spectrum *spectrum, double excess);

/* Chooses a ceiling for each of `count` integrands. Their sum, to which the cost of an event is
 * proportional, is made as small as it can be while the parts of weights above the ceilings make up
 * at most the fraction `excess` of the cross section. */
void spectra_ceilings(const Spectrum *spectra, const WeightSums *sums, int count, double excess,
                      double *ceilings);

#endif
