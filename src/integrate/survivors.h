/* The first unweighting, which picks the trials that get an exact weight. See second_stage.h.
 *
 * A trial with the provisional weight w survives with the probability |w| / threshold, and then
 * stands for v = w / that probability. If its exact weight is R w, and r is any constant, then
 *
 *   r w, plus (R - r) v for a survivor,
 *
 * has the exact weight as its mean. With r near the mean of R, the first term brings the precision
 * of all trials, and the survivors only have to measure the small rest. */
#ifndef SIGMAKIN_INTEGRATE_SURVIVORS_H
#define SIGMAKIN_INTEGRATE_SURVIVORS_H

#include "integrate/exact_weight.h"

typedef struct {
  double provisional, stands_for; /* w and v */
  const ClusteredTrial *clustered;
} Survivor;

typedef struct {
  double threshold;
  void (*take)(void *context, Survivor survivor);
  void *context;
} FirstUnweighting;

/* Takes what integrator_weigh gave for trials of an integrand whose second stage reweighs. Turns
 * `sums` into those of the exact weights, and hands on each survivor in the order of the trials. */
sk_status survivors_weigh(const Integrator *integrator, int thread, Trials trials,
                          const double *weights, FirstUnweighting first, WeightSums *sums,
                          sk_error *error);

#endif
