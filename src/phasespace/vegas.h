/* Adapts the chances and the VEGAS grids of some channels to the weights of their trials.
 *
 * A trial informs only the splits that it took. That is a fair sample of each split's share in the
 * point's density, so nothing is needed from the density itself but the weight. */
#ifndef SIGMAKIN_PHASESPACE_VEGAS_H
#define SIGMAKIN_PHASESPACE_VEGAS_H

#include "phasespace/sampler.h"

typedef struct {
  double trials, sum;
} BinTally;

/* Of the trials that took one split. Start from all zeros. */
typedef struct {
  BinTally all;
  double squares;
  BinTally bins[SPLIT_GRID_COUNT][GRID_BINS];
} SplitTally;

/* Makes the chances and the grids even. */
void vegas_start(Channels channels, double *table);

/* A trial's split and bins in each of its steps, which are as many as its outgoing legs. */
void vegas_trace(SamplerTables tables, Series series, u32 trial, u32 *steps);

/* `value` is the trial's |weight|, or its square. */
void vegas_tally(SplitTally *tallies, const u32 *steps, int step_count, double value);

/* With sums of |weight| the density moves towards the integrand, which is steady from a poor start.
 * With sums of `squares` it moves towards the least variance. */
void vegas_adapt(Channels channels, double *table, const SplitTally *tallies, int squares);

#endif
