/* Adds up the rounds, and combines their cross sections with the survey's. */
#include "generate/totals.h"

#include "support/bits.h"

#include <math.h>

void totals_start(Totals *totals, const Round *survey) {
  *totals = (Totals){
      .wanted = totals->wanted, .survey = survey->estimate, .share_count = survey->share_count};
  for (int k = 0; k < survey->share_count; k++)
    totals->processes[k].survey = survey->shares[k];
}

static void add_trials(Totals *totals, const Round *round) {
  const double trials = (double)round->estimate.trials;
  totals->rounds++;
  totals->trials += round->estimate.trials;
  totals->passed += round->estimate.passed;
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
  totals->size_sum += size;
  totals->excess_sum += fmax(size - 1, 0);
  totals->largest = fmax(totals->largest, size);
  totals->most_particles = larger(totals->most_particles, event.particles);
  ProcessTotals *process = &totals->processes[event.process];
  process->events++;
  process->largest = fmax(process->largest, size);
}

void totals_add(Totals *totals, const Round *round) {
  add_trials(totals, round);
  for (uint64_t k = 0; k < round->count && !totals_are_full(totals); k++)
    add_event(totals, event_digest(&round->events[k]));
}

void totals_add_digests(Totals *totals, const Round *round, const EventDigest *digests) {
  add_trials(totals, round);
  for (uint64_t k = 0; k < round->count && !totals_are_full(totals); k++)
    add_event(totals, digests[k]);
}

/* Each estimate is weighted by its number of trials. Weighting by inverse variances would favour
 * the rounds that missed a peak, and so bias the result low. */
Estimate totals_estimate(const Totals *totals) {
  const Estimate *survey = &totals->survey;
  const double own = (double)survey->trials, all = (double)(survey->trials + totals->trials);
  return (Estimate){.sigma = (own * survey->sigma + totals->sigma_sum) / all,
                    .variance = (own * own * survey->variance + totals->variance_sum) / (all * all),
                    .trials = survey->trials + totals->trials,
                    .passed = survey->passed + totals->passed};
}

Share totals_share(const Totals *totals, int process) {
  if (!totals->share_count) {
    const Estimate whole = totals_estimate(totals);
    return (Share){whole.sigma, whole.variance, fabs(whole.sigma)};
  }
  const Share *survey = &totals->processes[process].survey,
              *sums = &totals->processes[process].sums;
  const double own = (double)totals->survey.trials, all = own + (double)totals->trials;
  return (Share){(own * survey->sigma + sums->sigma) / all,
                 (own * own * survey->variance + sums->variance) / (all * all),
                 (own * survey->absolute + sums->absolute) / all};
}
