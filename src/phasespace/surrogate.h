/* A cheap guess of a trial's weight, which decides whether the trial is worth the exact one.
 *
 * With many legs a weight is costly, and nearly all trials are thrown away. A trial whose guessed
 * weight g is below a threshold T therefore goes on only with the probability p = |g| / T, and its
 * exact weight is then divided by p. So the mean weight does not depend on the guess at all: a poor
 * one costs time, but gives no wrong result.
 *
 * A small neural network (surrogate/train.h) guesses one of two things. |M|^2 is smooth, and is
 * guessed within some tens of per cent, but the sampler must still weigh every point. The whole
 * weight is guessed only within a factor of a few, but that saves the sampler's weighing too.
 *
 * The network has one hidden layer of rectified units beside a linear part, and gives a logarithm.
 * Its inputs are the logarithms of each product of two momenta and of each resonance's denominator,
 * and either that of alpha_s or the point's frame. Its numbers follow the channels in their table.
 */
#ifndef SIGMAKIN_PHASESPACE_SURROGATE_H
#define SIGMAKIN_PHASESPACE_SURROGATE_H

#include "phasespace/sampler.h"

enum { SURROGATE_UNITS = 64, SURROGATE_PEAKS = 16 };
enum { PEAK_LEGS, PEAK_MASS_SQUARED, PEAK_SPREAD, PEAK_FIELDS }; /* the spread is M Gamma */

enum {
  SURROGATE_THRESHOLD,    /* in pb; 0 while there is no network */
  SURROGATE_IS_WHOLE,     /* 1 if it guesses the whole weight, and 0 for |M|^2 */
  SURROGATE_LEAST_CHANCE, /* of going on, which bounds the harm of a guess that is far too low */
  SURROGATE_SPREAD,       /* the relative error of a guess, as training has measured it */
  SURROGATE_PEAK_COUNT,
  SURROGATE_FIRST_PEAK,
  /* The linear part comes first, and then each unit. */
  SURROGATE_ROWS = SURROGATE_FIRST_PEAK + PEAK_FIELDS * SURROGATE_PEAKS
};

/* A row has a factor on its output, a bias, and a weight for each input. */
enum { ROW_FACTOR, ROW_BIAS, ROW_WEIGHTS };

#define FIXED_INPUTS(legs) ((legs) * ((legs)-1) / 2 + 2)
#define ROW_NUMBERS(legs) (ROW_WEIGHTS + FIXED_INPUTS(legs) + SURROGATE_PEAKS)
#define SURROGATE_NUMBERS(legs) (SURROGATE_ROWS + (1 + SURROGATE_UNITS) * ROW_NUMBERS(legs))

enum { MOST_INPUTS = FIXED_INPUTS(MAX_LEGS) + SURROGATE_PEAKS };

PORTABLE const double *surrogate_in(SamplerTables tables) {
  return tables.channels + CLASS_AT(tables.sampler->channels, tables.sampler->channels.classes);
}

/* Stored points, with the number of each one's trial. They have factors once they are weighed. */
typedef struct {
  Points points;
  PointFactors factors;
  u32 *trials;
} KeptPoints;

PORTABLE void keep_point(KeptPoints to, u32 slot, KeptPoints from, u32 source, int is_weighed) {
  for (int k = 0; k < to.points.momenta.width; k++)
    paged_store(to.points.momenta, slot, k, paged_load(from.points.momenta, source, k));
  for (int k = 0; k < FRAME_NUMBERS; k++)
    paged_store(to.points.frames, slot, k, paged_load(from.points.frames, source, k));
  to.trials[slot] = from.trials[source];
  if (!is_weighed)
    return;
  to.factors.factor[slot] = from.factors.factor[source];
  to.factors.alpha_s[slot] = from.factors.alpha_s[source];
  to.factors.outside[slot] = from.factors.outside[source];
}

/* Gives the inputs of the stored points from `slot` on. */
PORTABLE void surrogate_inputs(const double *surrogate, int legs, KeptPoints kept, u64 slot,
                               Lanes *inputs) {
  FourVector p[MAX_LEGS];
  UNROLLED for (int leg = 0; leg < legs; leg++) {
    p[leg] = load_vector(kept.points.momenta, slot, leg);
    UNROLLED for (int other = 0; other < leg; other++) {
      inputs[leg * (leg - 1) / 2 + other] =
          portable_log(positive(rounded(minkowski(p[leg], p[other]))));
    }
  }
  Lanes *further = inputs + FIXED_INPUTS(legs) - 2;
  if (surrogate[SURROGATE_IS_WHOLE] > 0) {
    further[0] = load_lanes(kept.points.frames, slot, FRAME_RAPIDITY);
    further[1] = load_lanes(kept.points.frames, slot, FRAME_SWAPPED);
  } else {
    further[0] = portable_log(positive(*(const Lanes *)(kept.factors.alpha_s + slot)));
    further[1] = every_lane(0);
  }
  UNROLLED for (int k = 0; k < SURROGATE_PEAKS; k++) {
    if (k >= surrogate[SURROGATE_PEAK_COUNT])
      break;
    const double *peak = surrogate + SURROGATE_FIRST_PEAK + PEAK_FIELDS * k;
    const Lanes s = invariant(summed_momentum((unsigned)peak[PEAK_LEGS], p, legs));
    inputs[FIXED_INPUTS(legs) + k] =
        portable_log(squared(s - peak[PEAK_MASS_SQUARED]) + peak[PEAK_SPREAD] * peak[PEAK_SPREAD]);
  }
}

/* Sums `count` rows at once, so that a CPU need not wait for each addition. */
PORTABLE void sum_rows(const double *rows, int count, int legs, int peaks, const Lanes *inputs,
                       Lanes *sums) {
  UNROLLED_ON_HOST_TOO for (int row = 0; row < count; row++) {
    sums[row] = every_lane(rows[row * ROW_NUMBERS(legs) + ROW_BIAS]);
  }
  UNROLLED for (int k = 0; k < FIXED_INPUTS(legs) + SURROGATE_PEAKS; k++) {
    if (k >= FIXED_INPUTS(legs) + peaks)
      break;
    UNROLLED_ON_HOST_TOO for (int row = 0; row < count; row++) {
      sums[row] += rows[row * ROW_NUMBERS(legs) + ROW_WEIGHTS + k] * inputs[k];
    }
  }
}

PORTABLE Lanes surrogate_value(const double *surrogate, int legs, const Lanes *inputs) {
  enum { AT_ONCE = 4 };
  const int peaks = (int)surrogate[SURROGATE_PEAK_COUNT];
  Lanes logarithm, sums[AT_ONCE];
  sum_rows(surrogate + SURROGATE_ROWS, 1, legs, peaks, inputs, &logarithm);
  ROLLED for (int unit = 0; unit < SURROGATE_UNITS; unit += AT_ONCE) {
    const double *rows = surrogate + SURROGATE_ROWS + (1 + unit) * ROW_NUMBERS(legs);
    sum_rows(rows, AT_ONCE, legs, peaks, inputs, sums);
    UNROLLED_ON_HOST_TOO for (int row = 0; row < AT_ONCE; row++) {
      logarithm += rows[row * ROW_NUMBERS(legs) + ROW_FACTOR] * lanes_max(sums[row], every_lane(0));
    }
  }
  return exponential(clamped(logarithm, every_lane(-300), every_lane(300)));
}

/* The probability with which a trial of this guessed weight goes on. */
PORTABLE Lanes surrogate_chance(const double *surrogate, Lanes guess) {
  return clamped(magnitude(guess) / surrogate[SURROGATE_THRESHOLD],
                 every_lane(surrogate[SURROGATE_LEAST_CHANCE]), every_lane(1));
}

/* Guesses the weights of the stored points from `slot` on, which are these trials, and returns
 * which go on. Their chance is made up for in their factors or, before they are weighed, in their
 * volumes. */
PORTABLE LaneMask surrogate_sift(SamplerTables tables, int legs, Series series, LaneBits trials,
                                 KeptPoints kept, u64 slot, Lanes *guess) {
  const double *surrogate = surrogate_in(tables);
  const int is_whole = surrogate[SURROGATE_IS_WHOLE] > 0;
  Lanes inputs[MOST_INPUTS], uniform[4], *factor = (Lanes *)(kept.factors.factor + slot);
  surrogate_inputs(surrogate, legs, kept, slot, inputs);
  *guess = surrogate_value(surrogate, legs, inputs);
  if (!is_whole)
    *guess *= *factor;
  const Lanes chance = surrogate_chance(surrogate, *guess);
  if (is_whole)
    store_lanes(kept.points.frames, slot, FRAME_VOLUME,
                load_lanes(kept.points.frames, slot, FRAME_VOLUME) / chance);
  else
    *factor /= chance;
  series_uniforms(series, trials, USE_SIFTING, uniform);
  return uniform[0] < chance;
}

/* What a weigher notes of each trial. */
enum { TRIAL_OUTSIDE = 1, TRIAL_WENT_ON = 2 };

#endif
