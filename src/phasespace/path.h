/* The random choices of a trial: its path through the graph of channels, and the uniform numbers
 * for each split on it. They come from a counter-based generator, so they depend only on the
 * trial's number and series. Neither the number of threads nor the device changes them. */
#ifndef SIGMAKIN_PHASESPACE_PATH_H
#define SIGMAKIN_PHASESPACE_PATH_H

#include "lanes/philox.h"
#include "phasespace/channels.h"

/* Identifies a sequence of numbered trials. Series that differ in any field have independent random
 * numbers. */
typedef struct {
  u64 seed;
  u32 stream; /* what the trials are for, such as adapting or making events */
  u32 group;  /* the number of the group of subprocesses, below 2^24 */
  u32 task;
} Series;

/* A trial has separate random numbers for each use. Use k, below MOST_OUTGOING, is step k of its
 * path. Then come one use for each leg of RAMBO, and those of event generation. The last is
 * surrogate.h's. */
enum {
  USE_RAMBO = MOST_OUTGOING,
  USE_EVENT = USE_RAMBO + MOST_OUTGOING,
  USES = 128,
  USE_SIFTING = USES - 1
};

PORTABLE void series_blocks(Series series, LaneBits trials, u32 use, PhiloxBlock blocks[2]) {
  const LaneWord zero = {0};
  UNROLLED_ON_HOST_TOO for (u32 k = 0; k < 2; k++) {
    const PhiloxBlock counter = {{(LaneWord)trials, zero + series.task,
                                  zero + (2 * (series.group * USES + use) + k),
                                  zero + series.stream}};
    blocks[k] = counter;
  }
  philox(blocks, series.seed);
}

/* Gives four uniform numbers in (0, 1) for one use of each lane's trial. */
PORTABLE void series_uniforms(Series series, LaneBits trials, u32 use, Lanes *uniform) {
  PhiloxBlock blocks[2];
  series_blocks(series, trials, use, blocks);
  UNROLLED_ON_HOST_TOO for (int k = 0; k < 4; k++) {
    const LaneWord *words = blocks[k / 2].word + 2 * (k % 2);
    uniform[k] = uniform_from_words(words[0], words[1]);
  }
}

/* One step of a path: the numbers of a node and of the split chosen for it, and the uniform numbers
 * for the two masses and the angles. */
typedef struct {
  LaneBits node, split;
  Lanes uniform[SPLIT_GRID_COUNT], azimuth;
} PathStep;

/* A path has as many steps as there are outgoing legs: that of the collision, and then the two-body
 * splits. */
typedef struct {
  PathStep step[MOST_OUTGOING];
} ChannelPath;

/* Picks one of the node's splits by their probabilities. The binary search takes equally many steps
 * in every lane, so that the lanes do not diverge. */
PORTABLE LaneBits choose_split(Channels channels, const double *table, LaneBits node,
                               Lanes uniform) {
  const Lanes first = gather(table + NODE_FIRST_SPLIT, NODE_AT(node));
  const Lanes last = first + gather(table + NODE_SPLITS, NODE_AT(node)) - 1;
  Lanes split = first;
  for (int step = channels.widest / 2; step; step /= 2) {
    const Lanes later = lanes_min(split + (double)step, last);
    const LaneBits at = SPLIT_AT(channels, lanes_to_index(later));
    split = lanes_choose(gather(table + SPLIT_CUMULATIVE, at) <= uniform, later, split);
  }
  return lanes_to_index(split);
}

/* Draws step `number` of a path, at `node`. Two Philox blocks give 256 bits. The two angles get 52
 * each, and the two masses and the choice of split 32 each. */
PORTABLE PathStep draw_step(Channels channels, const double *table, Series series, LaneBits trials,
                            u32 number, Lanes node) {
  PhiloxBlock blocks[2];
  series_blocks(series, trials, number, blocks);
  const LaneWord *fine = blocks[0].word, *coarse = blocks[1].word;
  PathStep step;
  step.node = lanes_to_index(node);
  step.split = choose_split(channels, table, step.node, uniform_from_words(coarse[3], coarse[0]));
  step.uniform[GRID_FIRST_MASS] = uniform_from_words(coarse[3], coarse[1]);
  step.uniform[GRID_SECOND_MASS] = uniform_from_words(coarse[3], coarse[2]);
  step.uniform[GRID_ANGLE] = uniform_from_words(fine[0], fine[1]);
  step.azimuth = uniform_from_words(fine[2], fine[3]);
  return step;
}

/* A path goes from the collision down to single legs. Meanwhile a node waits in each slot (see
 * NODE_SLOT), and each step takes the one with the highest number. Single legs have the lowest, and
 * so are never taken. */
PORTABLE void start_waiting(Channels channels, const double *table, int steps, LaneBits split,
                            Lanes *waiting) {
  waiting[0] = gather(table + SPLIT_FIRST, SPLIT_AT(channels, split));
  UNROLLED for (int slot = 1; slot < steps; slot++) {
    waiting[slot] = every_lane(slot);
  }
}

PORTABLE Lanes next_node(const Lanes *waiting, int steps) {
  Lanes node = waiting[0];
  UNROLLED for (int slot = 1; slot < steps; slot++) {
    node = lanes_max(node, waiting[slot]);
  }
  return node;
}

PORTABLE void let_parts_wait(Channels channels, const double *table, int steps, LaneBits split,
                             Lanes *waiting) {
  UNROLLED for (int field = SPLIT_FIRST; field <= SPLIT_SECOND; field++) {
    const Lanes part = gather(table + field, SPLIT_AT(channels, split));
    const Lanes its_slot = gather(table + NODE_SLOT, NODE_AT(lanes_to_index(part)));
    UNROLLED for (int slot = 0; slot < steps; slot++) {
      waiting[slot] = lanes_choose(its_slot == (double)slot, part, waiting[slot]);
    }
  }
}

PORTABLE void draw_path(Channels channels, const double *table, int steps, Series series,
                        LaneBits trials, ChannelPath *path) {
  path->step[0] = draw_step(channels, table, series, trials, 0, every_lane(channels.nodes - 1));
  Lanes waiting[MOST_OUTGOING];
  start_waiting(channels, table, steps, path->step[0].split, waiting);
  UNROLLED for (int number = 1; number < steps; number++) {
    path->step[number] =
        draw_step(channels, table, series, trials, (u32)number, next_node(waiting, steps));
    let_parts_wait(channels, table, steps, path->step[number].split, waiting);
  }
}

enum { BIN_BITS = 5 }; /* GRID_BINS is 2 to this power */

/* Returns the class whose grids are at this offset. */
PORTABLE u32 class_of_grids(Channels channels, u32 offset) {
  return (offset - CLASS_AT(channels, 0U)) / (SPLIT_GRID_COUNT * GRID_EDGES);
}

/* Draws the paths of the trials from `first` on, one in each lane. Gives a word for each trial and
 * step, which packs the split's class and the bin of each grid. */
PORTABLE void path_trace(Channels channels, const double *table, int steps, Series series,
                         u32 first, u32 *words) {
  ChannelPath path;
  draw_path(channels, table, steps, series, first + lane_numbers(), &path);
  for (int k = 0; k < steps; k++) {
    const Lanes grids = gather(table + SPLIT_GRIDS, SPLIT_AT(channels, path.step[k].split));
    Lanes bins = every_lane(0);
    for (int grid = SPLIT_GRID_COUNT - 1; grid >= 0; grid--)
      bins = bins * (double)GRID_BINS + lanes_floor(path.step[k].uniform[grid] * (double)GRID_BINS);
    for (int lane = 0; lane < LANES; lane++)
      words[lane * steps + k] = class_of_grids(channels, (u32)((const double *)&grids)[lane])
                                    << SPLIT_GRID_COUNT * BIN_BITS |
                                (u32)((const double *)&bins)[lane];
  }
}

#endif
