#include "integrate/survivors.h"

typedef struct {
  const Integrator *integrator;
  int thread;
  Trials trials;
  const double *weights;
  FirstUnweighting first;
  WeightSums *sums;
  int count;
  ClusteredTrial waiting[MOST_CLUSTERED];
} SurvivorQueue;

static sk_status weigh_waiting(SurvivorQueue *queue, sk_error *error) {
  const Series series = queue->trials.series;
  const double mean = queue->integrator->stages[series.group].ratio.mean;
  WeightSums *sums = queue->sums;
  TRY(trials_cluster(queue->integrator, queue->thread, series, false, queue->waiting, queue->count,
                     error));
  for (const ClusteredTrial *own = queue->waiting; own < queue->waiting + queue->count; own++) {
    const double weight = queue->weights[own->trial - queue->trials.first];
    const double stands_for = copysign(fmax(fabs(weight), queue->first.threshold), weight);
    const double rest = (own->ratio - mean) * stands_for;
    sums->sum += rest;
    sums->squares += rest * (2 * mean * weight + rest);
    sums->absolute += (fabs(own->ratio) - fabs(mean)) * fabs(stands_for);
    sums->largest = fmax(sums->largest, fabs(own->ratio * weight));
    queue->first.take(queue->first.context, (Survivor){weight, stands_for, own});
  }
  queue->count = 0;
  return SK_OK;
}

/* The trials' probabilities are laid end to end, and those survive that hold one of a row of evenly
 * spaced marks. One random number places the row. That is much cheaper than one for each trial, and
 * as good, since the trials are independent of each other. */
static sk_status pick_survivors(SurvivorQueue *queue, sk_error *error) {
  const Trials trials = queue->trials;
  const double threshold = queue->first.threshold;
  double uniform[4];
  series_uniforms(trials.series, trials.first, USE_SURVIVAL, uniform);
  double to_mark = uniform[0] * threshold;
  for (u32 k = 0; k < trials.count; k++) {
    const double size = fabs(queue->weights[k]);
    to_mark -= size < threshold ? size : threshold;
    if (to_mark >= 0)
      continue;
    to_mark += threshold;
    queue->waiting[queue->count++].trial = trials.first + k;
    if (queue->count == MOST_CLUSTERED)
      TRY(weigh_waiting(queue, error));
  }
  return queue->count ? weigh_waiting(queue, error) : SK_OK;
}

sk_status survivors_weigh(const Integrator *integrator, int thread, Trials trials,
                          const double *weights, FirstUnweighting first, WeightSums *sums,
                          sk_error *error) {
  const double mean = integrator->stages[trials.series.group].ratio.mean;
  sums->sum *= mean;
  sums->squares *= mean * mean;
  sums->absolute *= fabs(mean);
  sums->outside *= fabs(mean);
  sums->largest = 0;
  SurvivorQueue queue = {integrator, thread, trials, weights, first, sums, .count = 0};
  TRY(pick_survivors(&queue, error));
  if (isfinite(sums->squares))
    return SK_OK;
  return FAIL(error, SK_ERROR_KINEMATICS,
              "a point of '%s' has no finite weight at its clustered scale: it needs tighter cuts, "
              "or another scale",
              integrand_name(&integrator->integrands[trials.series.group]));
}
