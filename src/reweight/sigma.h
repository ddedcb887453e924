/* The cross section of an event file, also where its <init> has only a placeholder. */
#ifndef SIGMAKIN_REWEIGHT_SIGMA_H
#define SIGMAKIN_REWEIGHT_SIGMA_H

#include "lhe/read.h"

/* Sums over a file's events, which start as all zeros. */
typedef struct {
  long double weights, trials;
  bool counts_trials; /* some event says how many trials it took */
  bool has_unit;      /* some weight is not 1 or -1, so the weights may be in pb */
} WeightTotals;

void weight_totals_add(WeightTotals *totals, const LheEvent *event);

/* Returns the cross section that <init> states, or else the one that the weights give, or NaN if
 * neither does. */
double file_sigma_pb(const LheHead *head, const WeightTotals *totals);

#endif
