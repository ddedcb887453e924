/* Fills the histograms of weights, and searches them for the ceilings. */
#include "integrate/spectrum.h"

#include <math.h>

static const double TAIL = 3;

/* The bins between two powers of two have equal widths, so the exponent and the leading bits of the
 * mantissa give the bin without a logarithm. */
static int bin_of(double ratio) {
  int exponent;
  const double mantissa = frexp(ratio, &exponent);
  const int bin = (exponent - 2) * OCTAVE_BINS + (int)(2 * OCTAVE_BINS * mantissa);
  return bin < SPECTRUM_BINS ? bin : SPECTRUM_BINS - 1;
}

static double lower_edge(const Spectrum *spectrum, int bin) {
  return ldexp(spectrum->unit * (1 + (double)(bin % OCTAVE_BINS) / OCTAVE_BINS), bin / OCTAVE_BINS);
}

void spectrum_add_many(Spectrum *spectrum, double size, double count) {
  if (size <= spectrum->unit)
    return;
  const int bin = bin_of(size / spectrum->unit);
  spectrum->count[bin] += count;
  spectrum->sum[bin] += count * size;
}

void spectrum_add(Spectrum *spectrum, const double *weights, uint32_t count) {
  for (uint32_t k = 0; k < count; k++)
    if (fabs(weights[k]) > spectrum->unit)
      spectrum_add_many(spectrum, fabs(weights[k]), 1);
}

void spectrum_merge(Spectrum *spectrum, const Spectrum *more) {
  for (int bin = 0; bin < SPECTRUM_BINS; bin++) {
    spectrum->count[bin] += more->count[bin];
    spectrum->sum[bin] += more->sum[bin];
  }
}

double spectrum_bound(const Spectrum *spectrum, double excess) {
  double count = 0, sum = 0;
  int bin = SPECTRUM_BINS;
  for (; bin > 0; bin--) {
    count += spectrum->count[bin - 1];
    sum += spectrum->sum[bin - 1];
    if (sum - count * lower_edge(spectrum, bin - 1) > excess)
      break;
  }
  return lower_edge(spectrum, bin);
}

/* Sets the lowest ceiling that at most the fraction `share` of the trials exceed. Returns the cross
 * section above it, which is the mean over all trials of max(|weight| - ceiling, 0).
 *
 * Another survey would on average have one weight beyond this one's largest. The number of those
 * above a weight w is taken to fall as w^-TAIL. */
static double lower_ceiling(const Spectrum *spectrum, double trials, double share,
                            double *ceiling) {
  double count = 0, sum = 0;
  int bin = SPECTRUM_BINS;
  while (bin > 0 && spectrum->count[bin - 1] == 0)
    bin--;
  *ceiling = lower_edge(spectrum, bin);
  if (trials == 0 || bin == 0)
    return 0;
  if (share * trials < 1) {
    *ceiling *= pow(share * trials, -1 / TAIL);
    return share * *ceiling / (TAIL - 1);
  }
  const double unseen = *ceiling / (TAIL - 1);
  for (; bin > 0 && count + spectrum->count[bin - 1] <= share * trials; bin--) {
    count += spectrum->count[bin - 1];
    sum += spectrum->sum[bin - 1];
  }
  *ceiling = lower_edge(spectrum, bin);
  return (unseen + sum - count * *ceiling) / trials;
}

static double set_ceilings(const Spectrum *spectra, const WeightSums *sums, int count, double share,
                           double *ceilings) {
  double excess = 0;
  for (int k = 0; k < count; k++)
    excess += lower_ceiling(&spectra[k], sums[k].trials, share, &ceilings[k]);
  return excess;
}

/* Raising a ceiling by d lowers the excess by d times the fraction of trials above it. At the
 * optimum that fraction is the same for all integrands, or else raising one ceiling and lowering
 * another would gain. So the search is over that one fraction. */
void spectra_ceilings(const Spectrum *spectra, const WeightSums *sums, int count, double excess,
                      double *ceilings) {
  double absolute = 0, share = 0.01;
  for (int k = 0; k < count; k++)
    absolute += weight_sums_mean_size(&sums[k]);
  while (set_ceilings(spectra, sums, count, share, ceilings) > excess * absolute && share > 1e-15)
    share *= 0.8;
  /* If even the largest weight is under 8 times the mean, a ceiling above it costs little, and
   * avoids overweight events altogether. */
  for (int k = 0; k < count; k++)
    if (sums[k].largest * sums[k].trials < 8 * sums[k].absolute)
      ceilings[k] = 1.25 * sums[k].largest;
}
