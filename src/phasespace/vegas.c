/* The update rules for probabilities and grids, damped so that a small sample does no harm. */
#include "phasespace/vegas.h"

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
    for (double *split = first; split < first + count * SPLIT_FIELDS; split += SPLIT_FIELDS)
      split[SPLIT_PROBABILITY] = 1.0 / count;
    sum_probabilities(first, count);
  }
  for (int k = 0; k < channels.classes * SPLIT_GRID_COUNT * GRID_EDGES; k++)
    table[CLASS_AT(channels, 0) + k] = (double)(k % GRID_EDGES) / GRID_BINS;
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
static double gain(BinTally tally, double mean, double prior, int power) {
  const double ratio = (tally.sum / mean + prior) / (tally.trials + prior);
  return power == 1 ? ratio : exponential(portable_log(ratio) / power);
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

static void adapt_grid(double *edges, const SplitTally *tally, int grid, int power) {
  const BinTally *bins = tally->bins[grid];
  const double mean = tally->all.sum / tally->all.trials;
  const double prior = trials_per_effective(tally->all, tally->squares);
  double shares[GRID_BINS], total = 0;
  for (int bin = 0; bin < GRID_BINS; bin++) {
    const BinTally below = bins[bin ? bin - 1 : 0], above = bins[bin + (bin < GRID_BINS - 1)];
    const BinTally smooth = {(below.trials + 2 * bins[bin].trials + above.trials) / 4,
                             (below.sum + 2 * bins[bin].sum + above.sum) / 4};
    shares[bin] = fmax(gain(smooth, mean, prior, power),
                       LEAST_GRID_DENSITY * GRID_BINS * (edges[bin + 1] - edges[bin]));
    total += shares[bin];
  }
  move_edges(edges, shares, total);
}

static const SplitTally *tally_of(Channels channels, const SplitTally *tallies,
                                  const double *split) {
  return &tallies[class_of_grids(channels, (u32)split[SPLIT_GRIDS])];
}

/* Whether no earlier split of the node is in the same class. */
static int is_first_of_class(const double *first, const double *split) {
  while (first[SPLIT_GRIDS] != split[SPLIT_GRIDS])
    first += SPLIT_FIELDS;
  return first == split;
}

static void adapt_probabilities(Channels channels, double *first, int count,
                                const SplitTally *tallies, int power) {
  double *const end = first + count * SPLIT_FIELDS;
  BinTally all = {0};
  double all_squares = 0, total = 0;
  for (const double *split = first; split < end; split += SPLIT_FIELDS) {
    const SplitTally *tally = tally_of(channels, tallies, split);
    if (!is_first_of_class(first, split))
      continue;
    all.trials += tally->all.trials;
    all.sum += tally->all.sum;
    all_squares += tally->squares;
  }
  if (!(all_squares > 0))
    return;
  const double prior = trials_per_effective(all, all_squares);
  for (double *split = first; split < end; split += SPLIT_FIELDS) {
    const double factor =
        gain(tally_of(channels, tallies, split)->all, all.sum / all.trials, prior, power);
    total += split[SPLIT_PROBABILITY] =
        fmax(split[SPLIT_PROBABILITY] * factor, LEAST_PROBABILITY / count);
  }
  for (double *split = first; split < end; split += SPLIT_FIELDS)
    split[SPLIT_PROBABILITY] /= total;
  sum_probabilities(first, count);
}

void vegas_adapt(Channels channels, double *table, const SplitTally *tallies, int power) {
  for (int node = 0; node < channels.nodes; node++)
    adapt_probabilities(channels,
                        table + SPLIT_AT(channels, (int)table[NODE_AT(node) + NODE_FIRST_SPLIT]),
                        (int)table[NODE_AT(node) + NODE_SPLITS], tallies, power);
  for (int class = 0; class < channels.classes; class ++)
    for (int grid = 0; grid < SPLIT_GRID_COUNT && tallies[class].squares > 0; grid++)
      adapt_grid(table + GRID_AT(CLASS_AT(channels, class), grid), &tallies[class], grid, power);
}
