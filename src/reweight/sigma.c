/* Sums a file's weights, and decides whether their mean is a cross section in pb. */
#include "reweight/sigma.h"

#include <math.h>
#include <stdlib.h>

void weight_totals_add(WeightTotals *totals, const LheEvent *event) {
  totals->weights += event->weight;
  totals->trials += event->trials != 0 ? event->trials : 1;
  totals->counts_trials |= event->trials != 0;
  totals->has_unit |= fabs(event->weight) != 1;
}

double file_sigma_pb(const LheHead *head, const WeightTotals *totals) {
  if (!isnan(head->sigma_pb))
    return head->sigma_pb;
  /* By the accord, the mean weight is the cross section if IDWTUP is 4 or -4, and that of each
   * process if it is 1 or -1. Sherpa's weights have it as their mean over trials, whatever IDWTUP
   * says. */
  const bool in_pb = abs(head->weighting) == 4 || totals->counts_trials ||
                     (abs(head->weighting) == 1 && head->processes == 1);
  return in_pb && totals->has_unit ? (double)(totals->weights / totals->trials) : NAN;
}
