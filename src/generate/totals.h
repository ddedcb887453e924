/* The sums over a run's rounds, and over the events of those that it keeps. */
#ifndef SIGMAKIN_GENERATE_TOTALS_H
#define SIGMAKIN_GENERATE_TOTALS_H

#include "generate/generator.h"

/* Start from all zeros but `wanted`. */
typedef struct {
  uint64_t wanted;
  Estimate survey;
  uint64_t rounds, trials, passed;
  double sigma_sum, variance_sum; /* each round's times its trials, and times their square */
  uint64_t events, overweight, negative;
  double weight_sum, size_sum, excess_sum, largest;
} Totals;

static inline bool totals_are_full(const Totals *totals) {
  return totals->events == totals->wanted;
}

/* Counts only as many of its events as are still wanted. */
void totals_add(Totals *totals, const Round *round);

/* Of the survey and the rounds together. */
Estimate totals_estimate(const Totals *totals);

#endif
