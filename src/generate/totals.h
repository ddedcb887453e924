/* The running sums of a run: the cross section over all its rounds, and the weights of the events
 * that go into the file.
 *
 * The unit weight makes the events' mean weight the cross section, so no event can be written
 * before it is known. A large run therefore settles it from its first rounds, which give the cross
 * section about as precisely as the whole sample's statistics allow. */
#ifndef SIGMAKIN_GENERATE_TOTALS_H
#define SIGMAKIN_GENERATE_TOTALS_H

#include "generate/files/round.h"

/* The same sums as in Totals, for one process. */
typedef struct {
  Share survey, sums;
  uint64_t events;
  double largest;
} ProcessTotals;

/* It starts as all zeros, except for the first two. */
typedef struct {
  uint64_t wanted;     /* the events that the file is to have */
  uint64_t settling;   /* 0, or the events from which on the unit weight may be settled */
  uint64_t settled;    /* the events with which it was, or 0 */
  double settled_mean; /* of their weights */
  Estimate survey;
  uint64_t rounds, trials, passed;
  uint64_t counted_trials; /* those in the sums of cross sections, which end once it is settled */
  /* The sums of each round's cross section times its trials, and of its variance times their
   * square. */
  double sigma_sum, variance_sum;
  uint64_t events, overweight, negative;
  double weight_sum, square_sum, size_sum, excess_sum, largest;
  int most_particles; /* legs and resonances of one event */
  int share_count;    /* as in its rounds */
  ProcessTotals processes[MAX_PROCESSES];
} Totals;

static inline bool totals_are_full(const Totals *totals) {
  return totals->events == totals->wanted;
}

/* Returns `settling` for a run whose cross section has no accuracy to reach. */
uint64_t totals_settling(uint64_t wanted);

/* Starts the sums anew from a survey. */
void totals_start(Totals *totals, const Round *survey);

/* Adds a round. All its trials count, but only as many of its events as are still wanted. */
void totals_add(Totals *totals, const Round *round);

/* What the totals need of an event. */
typedef struct {
  double weight;
  int process, particles;
} EventDigest;

static inline EventDigest event_digest(const Event *event) {
  return (EventDigest){event->weight, event->process, event->leg_count + event->resonance_count};
}

/* The same as totals_add, for a round whose events are not at hand. */
void totals_add_digests(Totals *totals, const Round *round, const EventDigest *digests);

/* Returns the cross section from the survey and the rounds together. */
Estimate totals_estimate(const Totals *totals);

/* Returns the weight in pb of an ordinary event, with which the mean weight is that. */
double totals_unit(const Totals *totals);

/* The cross section of one process. */
Share totals_share(const Totals *totals, int process);

#endif
