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

/* Sums over the trials that took one split: in all, and for each bin of its grids. Zero it before
 * the first trial. */
typedef struct {
  BinTally all;
  double squares;
  BinTally bins[SPLIT_GRID_COUNT][GRID_BINS];
} SplitTally;

/* Gives each node's splits equal probabilities, and every grid equal bins. */
void vegas_start(Channels channels, double *table);

/* Draws a trial's path again, and gives a word for each step, which packs the split and the bin of
 * each grid. There are as many steps as outgoing legs. */
void vegas_trace(SamplerTables tables, Series series, u32 trial, u32 *steps);

/* Adds a trial, as traced by vegas_trace, to the tallies of its splits. `value` is its |weight| or
 * its squared weight. */
void vegas_tally(SplitTally *tallies, const u32 *steps, int step_count, double value);

/* Updates the table from one tally for each split. Sums of |weight| move the density towards the
 * integrand, which is stable even from a poor start. Sums of squared weights (`squares` = 1) move
 * it towards the least variance. */
void vegas_adapt(Channels channels, double *table, const SplitTally *tallies, int squares);

#endif
