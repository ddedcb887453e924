/* Adapts the splits' probabilities and VEGAS grids to the weights of a sample of trials.
 *
 * A trial is counted only for the splits that it took. Given a point, each split is taken in
 * proportion to its share of the density there. So these sums estimate what multichannel adaptation
 * needs without any single channel's density: the trial's weight is enough. */
#ifndef SIGMAKIN_PHASESPACE_VEGAS_H
#define SIGMAKIN_PHASESPACE_VEGAS_H

#include "phasespace/sampler.h"

typedef struct {
  double trials, sum;
} BinTally;

/* Sums over the trials that took a split of one class: in all, and for each bin of its grids. Zero
 * it before the first trial. */
typedef struct {
  BinTally all;
  double squares;
  BinTally bins[SPLIT_GRID_COUNT][GRID_BINS];
} SplitTally;

/* Gives each node's splits equal probabilities, and every grid equal bins. */
void vegas_start(Channels channels, double *table);

/* Adds a trial, as traced by path_trace, to the tallies of its classes. `value` is a power of its
 * |weight|. */
void vegas_tally(SplitTally *tallies, const u32 *steps, int step_count, double value);

/* Updates the table from one tally for each class. Sums of |weight| (`power` = 1) move the density
 * towards the integrand, which is stable even from a poor start. Sums of its square move it towards
 * the least variance, and those of higher powers towards a low ceiling. */
void vegas_adapt(Channels channels, double *table, const SplitTally *tallies, int power);

#endif
