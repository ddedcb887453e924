#include "integrate/ratio_pilot.h"

#include "integrate/survivors.h"

#include <stdlib.h>

/* The pilot aims at this many survivors for each integrand, and the survey at no fewer in each of
 * its tasks than the second number, so that it can estimate their variance. */
enum { PILOT_SURVIVORS = 256, LEAST_SURVIVORS = 16 };

/* Sums over survivors of |v|, |v| R and |v| R^2. */
typedef struct {
  double weight, ratio, square;
} RatioSums;

typedef struct {
  Integrator *integrator;
  double *thresholds;
  bool for_ceilings;
} Pilot;

static void add_survivor(void *context, Survivor survivor) {
  RatioSums *sums = context;
  const double size = fabs(survivor.stands_for), ratio = survivor.clustered->ratio;
  sums->weight += size;
  sums->ratio += size * ratio;
  sums->square += size * ratio * ratio;
}

static sk_status pilot_task(void *context, int thread, Trials trials, Bytes *result,
                            sk_error *error) {
  const Integrator *integrator = ((const Pilot *)context)->integrator;
  *result = (Bytes){.data = calloc(1, sizeof(RatioSums)), .size = sizeof(RatioSums)};
  if (!result->data)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  Weights weights;
  WeightSums sums;
  TRY(integrator_weigh(integrator, thread, trials, &weights, &sums, error));
  const FirstUnweighting first = {sums.absolute / PILOT_SURVIVORS, add_survivor, result->data};
  return survivors_weigh(integrator, thread, trials, weights.weight, first, &sums, error);
}

/* A threshold T adds T <|w|> var(R) to the variance of a trial, and <|w|> / T survivors to its
 * cost. The product of variance and cost is least where T is the standard deviation of w, over the
 * relative one of R, times the root of a survivor's cost in trials.
 *
 * Ceilings depend on the largest weights, which must therefore survive. */
static void take_pilot(void *context, Trials trials, Bytes result) {
  const Pilot *pilot = context;
  const RatioSums *ratios = result.data;
  const WeightSums *sums = &pilot->integrator->sums[trials.series.group];
  SecondStage *stage = &pilot->integrator->stages[trials.series.group];
  stage->ratio.mean = ratios->weight > 0 ? ratios->ratio / ratios->weight : 1;
  const double least_spread = 0.03;
  const double spread = ratios->square > 0
                            ? sqrt(fmax(1 - stage->ratio.mean * ratios->ratio / ratios->square, 0))
                            : 1;
  const double cost = pilot->integrator->weigher.kind->survivor_cost * (stage->squares ? 3 : 1);
  double threshold = weight_sums_deviation(sums) * sqrt(cost) / fmax(spread, least_spread);
  threshold = fmin(threshold, weight_sums_mean_size(sums) * trials.count / LEAST_SURVIVORS);
  if (pilot->for_ceilings)
    threshold = fmin(threshold, 2 * sums->squares / sums->absolute);
  pilot->thresholds[trials.series.group] = fmax(threshold, weight_sums_mean_size(sums));
}

sk_status ratio_pilot_run(Integrator *integrator, bool for_ceilings, double *thresholds,
                          sk_error *error) {
  double wanted[integrator->count];
  u32 next_task[integrator->count];
  const u32 trials = integrator->weigher.kind->most_trials;
  for (int k = 0; k < integrator->count; k++) {
    wanted[k] = integrator->stages[k].reweighs && !integrator->vanishes[k] ? trials : 0;
    next_task[k] = 0;
  }
  Pilot pilot = {integrator, thresholds, for_ceilings};
  const SamplingPass pass = {wanted,     STREAM_PILOT, next_task,     trials, pilot_task,
                             take_pilot, &pilot,       "integrating", 0,      0};
  return integrator_pass(integrator, &pass, error);
}
