/* A cheap guess of |M|^2, which decides whether a trial is worth the real one.
 *
 * With many legs, |M|^2 costs far more than the rest of a trial, and nearly all trials are thrown
 * away. A small neural network guesses it within some tens of per cent (surrogate/train.h). A trial
 * whose guessed weight g is below a threshold T goes on with the probability p = |g| / T, and its
 * exact weight is then divided by p. So the mean weight does not depend on the guess at all: a poor
 * one costs time, but gives no wrong result.
 *
 * The network has one hidden layer of rectified units beside a linear part, and gives log |M|^2.
 * Its inputs are logarithms too: of each product of two momenta, of alpha_s, and of each
 * resonance's denominator. Its numbers follow the channels in their table. */
#ifndef SIGMAKIN_PHASESPACE_SURROGATE_H
#define SIGMAKIN_PHASESPACE_SURROGATE_H

#include "phasespace/sampler.h"

enum { SURROGATE_UNITS = 64, SURROGATE_PEAKS = 16 };
enum { PEAK_LEGS, PEAK_MASS_SQUARED, PEAK_SPREAD, PEAK_FIELDS }; /* the spread is M Gamma */

enum {
  SURROGATE_THRESHOLD,    /* in pb; 0 while there is no network */
  SURROGATE_LEAST_CHANCE, /* of going on, which bounds the harm of a guess that is far too low */
  SURROGATE_SPREAD,       /* the relative error of a guess, as training has measured it */
  SURROGATE_PEAK_COUNT,
  SURROGATE_FIRST_PEAK,
  /* The linear part comes first, and then each unit. */
  SURROGATE_ROWS = SURROGATE_FIRST_PEAK + PEAK_FIELDS * SURROGATE_PEAKS
};

/* A row has a factor on its output, a bias, and a weight for each input. */
enum { ROW_FACTOR, ROW_BIAS, ROW_WEIGHTS };

#define FIXED_INPUTS(legs) ((legs) * ((legs)-1) / 2 + 1)
#define ROW_NUMBERS(legs) (ROW_WEIGHTS + FIXED_INPUTS(legs) + SURROGATE_PEAKS)
#define SURROGATE_NUMBERS(legs) (SURROGATE_ROWS + (1 + SURROGATE_UNITS) * ROW_NUMBERS(legs))

enum { MOST_INPUTS = FIXED_INPUTS(MAX_LEGS) + SURROGATE_PEAKS };

PORTABLE const double *surrogate_in(SamplerTables tables) {
  return tables.channels + SPLIT_AT(tables.sampler->channels, tables.sampler->channels.splits);
}

/* Gives the inputs of the stored points from `slot` on. */
PORTABLE void surrogate_inputs(const double *surrogate, int legs, Paged momenta, u64 slot,
                               Lanes alpha_s, Lanes *inputs) {
  FourVector p[MAX_LEGS];
  UNROLLED for (int leg = 0; leg < legs; leg++) {
    p[leg] = load_vector(momenta, slot, leg);
    UNROLLED for (int other = 0; other < leg; other++) {
      inputs[leg * (leg - 1) / 2 + other] =
          portable_log(positive(rounded(minkowski(p[leg], p[other]))));
    }
  }
  inputs[FIXED_INPUTS(legs) - 1] = portable_log(positive(alpha_s));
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

/* Guesses the weights of the stored points from `slot` on, which are these trials. Returns what
 * their factors become if they go on, and else 0. */
PORTABLE Lanes surrogate_sift(SamplerTables tables, int legs, Series series, LaneBits trials,
                              Paged momenta, PointFactors factors, u64 slot, Lanes *guess) {
  const double *surrogate = surrogate_in(tables);
  const Lanes factor = *(const Lanes *)(factors.factor + slot);
  Lanes inputs[MOST_INPUTS], uniform[4];
  surrogate_inputs(surrogate, legs, momenta, slot, *(const Lanes *)(factors.alpha_s + slot),
                   inputs);
  *guess = factor * surrogate_value(surrogate, legs, inputs);
  const Lanes chance = surrogate_chance(surrogate, *guess);
  series_uniforms(series, trials, USE_SIFTING, uniform);
  return lanes_choose(uniform[0] < chance, factor / chance, every_lane(0));
}

/* Points that have been weighed but for |M|^2, with the number of each one's trial. */
typedef struct {
  Paged momenta;
  PointFactors factors;
  u32 *trials;
} KeptPoints;

PORTABLE void keep_point(KeptPoints to, u32 slot, KeptPoints from, u32 source, double factor) {
  for (int k = 0; k < to.momenta.width; k++)
    paged_store(to.momenta, slot, k, paged_load(from.momenta, source, k));
  to.factors.factor[slot] = factor;
  to.factors.alpha_s[slot] = from.factors.alpha_s[source];
  to.factors.outside[slot] = from.factors.outside[source];
  to.trials[slot] = from.trials[source];
}

/* What a weigher notes of each trial. */
enum { TRIAL_OUTSIDE = 1, TRIAL_WENT_ON = 2 };

#endif
