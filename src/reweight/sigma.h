/* The cross section of an event file, also where its <init> has only a placeholder. */
#ifndef SIGMAKIN_REWEIGHT_SIGMA_H
#define SIGMAKIN_REWEIGHT_SIGMA_H

#include "lhe/read.h"

/* Start from all zeros. */
typedef struct {
  long double weights, trials;
  bool counts_trials; /* some event says how many trials it took */
  bool has_unit;      /* some weight is not 1 or -1, which would be no number of picobarns */
} WeightTotals;

void weight_totals_add(WeightTotals *totals, const LheEvent *event);

/* What <init> states, or else what the weights give. NaN if neither tells. */
double file_sigma_pb(const LheHead *head, const WeightTotals *totals);

#endif
