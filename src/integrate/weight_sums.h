/* Sums over the weights of trials. */
#ifndef SIGMAKIN_INTEGRATE_WEIGHT_SUMS_H
#define SIGMAKIN_INTEGRATE_WEIGHT_SUMS_H

#include <stdint.h>

/* Start from all zeros. */
typedef struct {
  double trials, passed;
  double sum, squares;
  double absolute, outside; /* of |weight|: all, and those outside the grid of parton densities */
  double largest;
} WeightSums;

/* Of a cross section, in pb. */
typedef struct {
  double sigma, variance;
  uint64_t trials, passed; /* all points, and those that pass the cuts */
} Estimate;

void weight_sums_merge(WeightSums *sums, const WeightSums *more);

/* The standard deviation of one weight. */
double weight_sums_deviation(const WeightSums *sums);

/* Adds the mean of the weights, as one more part of the cross section. */
void estimate_add(Estimate *estimate, const WeightSums *sums);

#endif
