/* Running sums over the weights of trials, and the cross section that they estimate. */
#ifndef SIGMAKIN_INTEGRATE_WEIGHT_SUMS_H
#define SIGMAKIN_INTEGRATE_WEIGHT_SUMS_H

#include <stdint.h>

/* Zero it before the first trial. A trial that fails the cuts counts, with weight 0. */
typedef struct {
  double trials, passed;
  double sum, squares;
  /* Sums of |weight|: over all trials, and over those outside the grid of the parton densities. */
  double absolute, outside;
  double largest;
} WeightSums;

/* A cross section in pb, and its variance. */
typedef struct {
  double sigma, variance;
  uint64_t trials, passed; /* all points, and those that pass the cuts */
} Estimate;

void weight_sums_merge(WeightSums *sums, const WeightSums *more);

static inline double weight_sums_mean_size(const WeightSums *sums) {
  return sums->trials > 0 ? sums->absolute / sums->trials : 0;
}

/* The standard deviation of one weight. */
double weight_sums_deviation(const WeightSums *sums);

/* Adds one integrand's mean weight, and the variance of that mean, to the estimate. */
void estimate_add(Estimate *estimate, const WeightSums *sums);

#endif
