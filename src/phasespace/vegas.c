/* The update rules for probabilities and grids, damped so that a small sample does no harm. */
#include "phasespace/vegas.h"

enum { BIN_BITS = 5 };
_Static_assert(GRID_BINS == 1 << BIN_BITS, "a step's word has its bins below its split");

/* No split, and no interval of a grid, gets less than this fraction of an equal share. A region
 * that one sample has missed can then still be found by the next. */
static const double LEAST_PROBABILITY = 0.02, LEAST_GRID_DENSITY = 0.03;

static void sum_probabilities(double *split, int count) {
  double below = 0;
  for (int k = 0; k < count; k++, split += SPLIT_FIELDS) {
    split[SPLIT_CUMULATIVE] = below;
    below += split[SPLIT_PROBABILITY];
  }
}

void vegas_start(Channels channels, double *table) {
  for (int node = 0; node < channels.nodes; node++) {
    const int count = (int)table[NODE_AT(node) + NODE_SPLITS];
    double *first = table + SPLIT_AT(channels, (int)table[NODE_AT(node) + NODE_FIRST_SPLIT]);
    for (double *split = first; split < first + count * SPLIT_FIELDS; split += SPLIT_FIELDS) {
      split[SPLIT_PROBABILITY] = 1.0 / count;
      for (int k = 0; k < SPLIT_GRID_COUNT * GRID_EDGES; k++)
        split[SPLIT_GRIDS + k] = (double)(k % GRID_EDGES) / GRID_BINS;
    }
    sum_probabilities(first, count);
  }
}

void vegas_trace(SamplerTables tables, Series series, u32 trial, u32 *steps) {
  const int count = tables.sampler->legs - 2;
  ChannelPath path;
  draw_path(tables.sampler->channels, tables.channels, count, series, trial, &path);
  for (int k = 0; k < count; k++) {
    steps[k] = (u32)path.step[k].split;
    for (int grid = SPLIT_GRID_COUNT - 1; grid >= 0; grid--)
      steps[k] = steps[k] << BIN_BITS | (u32)(path.step[k].uniform[grid] * GRID_BINS);
  }
}

static void add_to(BinTally *tally, double value) {
  tally->trials++;
  tally->sum += value;
}

void vegas_tally(SplitTally *tallies, const u32 *steps, int step_count, double value) {
  for (int k = 0; k < step_count; k++) {
    SplitTally *tally = &tallies[steps[k] >> SPLIT_GRID_COUNT * BIN_BITS];
    add_to(&tally->all, value);
    tally->squares += value * value;
    for (int grid = 0; grid < SPLIT_GRID_COUNT; grid++)
      add_to(&tally->bins[grid][(steps[k] >> grid * BIN_BITS) % GRID_BINS], value);
  }
}

/* Returns the factor, up to a normalisation, by which the tally's trials should become more
 * frequent. It counts in `prior` fictitious trials with the overall mean, so that a tally with few
 * trials changes little. */
static double gain(BinTally tally, double mean, double prior, int squares) {
  const double ratio = (tally.sum / mean + prior) / (tally.trials + prior);
  return squares ? sqrt(ratio) : ratio;
}

/* Returns the number of trials divided by their effective sample size. It is large when a few large
 * values dominate the sum. */
static double trials_per_effective(BinTally all, double squares) {
  return all.trials * (squares / all.sum) / all.sum;
}

/* Moves the edges so that each new bin holds an equal part of the old bins' `shares`. */
static void move_edges(double *edges, const double *shares, double total) {
  double old[GRID_EDGES], below = 0;
  for (int k = 0; k < GRID_EDGES; k++)
    old[k] = edges[k];
  for (int edge = 1, bin = 0; edge < GRID_BINS; edge++) {
    const double wanted = total * edge / GRID_BINS;
    for (; below + shares[bin] < wanted; bin++)
      below += shares[bin];
    edges[edge] = old[bin] + (old[bin + 1] - old[bin]) * (wanted - below) / shares[bin];
  }
}

static void adapt_grid(double *edges, const SplitTally *tally, int grid, int squares) {
  const BinTally *bins = tally->bins[grid];
  const double mean = tally->all.sum / tally->all.trials;
  const double prior = trials_per_effective(tally->all, tally->squares);
  double shares[GRID_BINS], total = 0;
  for (int bin = 0; bin < GRID_BINS; bin++) {
    const BinTally below = bins[bin ? bin - 1 : 0], above = bins[bin + (bin < GRID_BINS - 1)];
    const BinTally smooth = {(below.trials + 2 * bins[bin].trials + above.trials) / 4,
                             (below.sum + 2 * bins[bin].sum + above.sum) / 4};
    shares[bin] = fmax(gain(smooth, mean, prior, squares),
                       LEAST_GRID_DENSITY * GRID_BINS * (edges[bin + 1] - edges[bin]));
    total += shares[bin];
  }
  move_edges(edges, shares, total);
}

static void adapt_probabilities(double *first, const SplitTally *tallies, int count, int squares) {
  BinTally all = {0};
  double all_squares = 0, total = 0;
  for (int k = 0; k < count; k++) {
    all.trials += tallies[k].all.trials;
    all.sum += tallies[k].all.sum;
    all_squares += tallies[k].squares;
  }
  if (!(all_squares > 0))
    return;
  const double prior = trials_per_effective(all, all_squares);
  for (int k = 0; k < count; k++) {
    double *probability = first + k * SPLIT_FIELDS + SPLIT_PROBABILITY;
    *probability = fmax(*probability * gain(tallies[k].all, all.sum / all.trials, prior, squares),
                        LEAST_PROBABILITY / count);
    total += *probability;
  }
  for (int k = 0; k < count; k++)
    first[k * SPLIT_FIELDS + SPLIT_PROBABILITY] /= total;
  sum_probabilities(first, count);
}

void vegas_adapt(Channels channels, double *table, const SplitTally *tallies, int squares) {
  for (int node = 0; node < channels.nodes; node++) {
    const int first = (int)table[NODE_AT(node) + NODE_FIRST_SPLIT];
    adapt_probabilities(table + SPLIT_AT(channels, first), tallies + first,
                        (int)table[NODE_AT(node) + NODE_SPLITS], squares);
  }
  for (int split = 0; split < channels.splits; split++)
    for (int grid = 0; grid < SPLIT_GRID_COUNT && tallies[split].squares > 0; grid++)
      adapt_grid(table + GRID_AT(SPLIT_AT(channels, split), grid), &tallies[split], grid, squares);
}
