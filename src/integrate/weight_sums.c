/* Merges sums of weights, and derives means and variances from them. */
#include "integrate/weight_sums.h"

#include <math.h>

void weight_sums_merge(WeightSums *sums, const WeightSums *more) {
  sums->trials += more->trials;
  sums->passed += more->passed;
  sums->sum += more->sum;
  sums->squares += more->squares;
  sums->absolute += more->absolute;
  sums->outside += more->outside;
  sums->largest = fmax(sums->largest, more->largest);
}

double weight_sums_deviation(const WeightSums *sums) {
  if (sums->trials < 2)
    return 0;
  return sqrt(fmax(sums->squares - sums->sum * sums->sum / sums->trials, 0) / (sums->trials - 1));
}

void estimate_add(Estimate *estimate, const WeightSums *sums) {
  if (sums->trials == 0)
    return;
  const double deviation = weight_sums_deviation(sums);
  estimate->sigma += sums->sum / sums->trials;
  estimate->variance += deviation * deviation / sums->trials;
  estimate->trials += (uint64_t)sums->trials;
  estimate->passed += (uint64_t)sums->passed;
}
