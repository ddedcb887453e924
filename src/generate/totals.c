/* Adds up the rounds, and combines their cross sections with the survey's. */
#include "generate/totals.h"

#include "support/bits.h"

#include <math.h>

uint64_t totals_settling(uint64_t wanted) {
  enum { FEWEST = 250000, MOST = 4000000, PART = 8 };
  const uint64_t part = wanted / PART;
  return wanted / 2 < FEWEST ? 0 : part < FEWEST ? FEWEST : part > MOST ? MOST : part;
}

void totals_start(Totals *totals, const Round *survey) {
  *totals = (Totals){.wanted = totals->wanted,
                     .settling = totals->settling,
                     .survey = survey->estimate,
                     .share_count = survey->share_count};
  for (int k = 0; k < survey->share_count; k++)
    totals->processes[k].survey = survey->shares[k];
}

static void add_trials(Totals *totals, const Round *round) {
  const double trials = (double)round->estimate.trials;
  totals->rounds++;
  totals->trials += round->estimate.trials;
  totals->passed += round->estimate.passed;
  if (totals->settled)
    return;
  totals->counted_trials = totals->trials;
  totals->sigma_sum += trials * round->estimate.sigma;
  totals->variance_sum += trials * trials * round->estimate.variance;
  for (int k = 0; k < round->share_count; k++) {
    Share *sums = &totals->processes[k].sums;
    sums->sigma += trials * round->shares[k].sigma;
    sums->variance += trials * trials * round->shares[k].variance;
    sums->absolute += trials * round->shares[k].absolute;
  }
}

static void add_event(Totals *totals, EventDigest event) {
  const double size = fabs(event.weight);
  totals->events++;
  totals->overweight += size > 1;
  totals->negative += event.weight < 0;
  totals->weight_sum += event.weight;
  totals->square_sum += size * size;
  totals->size_sum += size;
  totals->excess_sum += fmax(size - 1, 0);
  totals->largest = fmax(totals->largest, size);
  totals->most_particles = larger(totals->most_particles, event.particles);
  ProcessTotals *process = &totals->processes[event.process];
  process->events++;
  process->largest = fmax(process->largest, size);
}

/* The variance of the events' weights, over the square of their mean. */
static double weight_scatter(const Totals *totals) {
  const double square = totals->weight_sum * totals->weight_sum;
  return fmax((double)totals->events * totals->square_sum / square - 1, 0);
}

/* Weights that scatter much, as those of either sign do, leave their final mean too uncertain. */
static void try_to_settle(Totals *totals) {
  const double most_scatter = 0.1;
  if (totals->settled || !totals->settling || totals->events < totals->settling ||
      totals_are_full(totals) || !(weight_scatter(totals) < most_scatter))
    return;
  totals->settled = totals->events;
  totals->settled_mean = totals->weight_sum / (double)totals->events;
}

void totals_add(Totals *totals, const Round *round) {
  add_trials(totals, round);
  for (uint64_t k = 0; k < round->count && !totals_are_full(totals); k++)
    add_event(totals, event_digest(&round->events[k]));
  try_to_settle(totals);
}

void totals_add_digests(Totals *totals, const Round *round, const EventDigest *digests) {
  add_trials(totals, round);
  for (uint64_t k = 0; k < round->count && !totals_are_full(totals); k++)
    add_event(totals, digests[k]);
  try_to_settle(totals);
}

/* Each estimate is weighted by its number of trials. Weighting by inverse variances would favour
 * the rounds that missed a peak, and so bias the result low. */
static Share combine(const Totals *totals, Share survey, Share sums) {
  const double own = (double)totals->survey.trials, all = own + (double)totals->counted_trials;
  return (Share){(own * survey.sigma + sums.sigma) / all,
                 (own * own * survey.variance + sums.variance) / (all * all),
                 (own * survey.absolute + sums.absolute) / all};
}

static Share whole_share(const Totals *totals) {
  return combine(totals, (Share){totals->survey.sigma, totals->survey.variance, 0},
                 (Share){totals->sigma_sum, totals->variance_sum, 0});
}

/* With a settled unit, a cross section follows the mean weight, whose change adds to its error. */
static Share follow_weights(const Totals *totals, Share share) {
  if (!totals->settled)
    return share;
  const double events = (double)totals->events;
  const double change = totals->weight_sum / events / totals->settled_mean;
  const double noise = weight_scatter(totals) * (1 / (double)totals->settled - 1 / events);
  return (Share){change * share.sigma, share.variance + noise * share.sigma * share.sigma,
                 change * share.absolute};
}

Estimate totals_estimate(const Totals *totals) {
  const Share whole = follow_weights(totals, whole_share(totals));
  return (Estimate){whole.sigma, whole.variance, totals->survey.trials + totals->trials,
                    totals->survey.passed + totals->passed};
}

double totals_unit(const Totals *totals) {
  return whole_share(totals).sigma /
         (totals->settled ? totals->settled_mean : totals->weight_sum / (double)totals->events);
}

Share totals_share(const Totals *totals, int process) {
  if (!totals->share_count) {
    const Estimate whole = totals_estimate(totals);
    return (Share){whole.sigma, whole.variance, fabs(whole.sigma)};
  }
  const ProcessTotals *own = &totals->processes[process];
  return follow_weights(totals, combine(totals, own->survey, own->sums));
}
