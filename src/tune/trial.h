/* Checks a candidate kernel's values, and times it against the default kernel. */
#ifndef SIGMAKIN_TUNE_TRIAL_H
#define SIGMAKIN_TUNE_TRIAL_H

#include "plan/plan.h"

enum { MOST_CHECKED_EVENTS = 250, MOST_TURNS = 15 };

/* Lets tests stand in for a wrong kernel and for the clock. Either may be NULL. */
typedef struct {
  void (*tamper)(sk_plan *candidate);
  double (*batch_seconds)(const sk_plan *plan);
} TrialHooks;

/* What candidates are held against. Start from zeros but for the first two. */
typedef struct {
  sk_plan *plan; /* the default */
  TrialHooks hooks;
  double sqrts;
  int checked_events;
  double momenta[MOST_CHECKED_EVENTS * 4 * MAX_LEGS], expected[MOST_CHECKED_EVENTS];
  bool ill_conditioned[MOST_CHECKED_EVENTS];
  sk_batch *batch;
  size_t events;
  uint64_t valueless; /* events of the batch that give zero, NaN or infinity */
  double rate;
} Yardstick;

/* Checks the default plan, which was made with `options`, and sizes the batch. */
sk_status yardstick_prepare(Yardstick *yardstick, const Options *options, sk_error *error);

/* Leaves the plan to its owner. */
void yardstick_release(Yardstick *yardstick);

typedef struct {
  double rate, speedup; /* medians over the turns */
  int turns_won;
} Timing;

/* Fails if the candidate does not run, or gives other values. */
sk_status trial_run(const Yardstick *yardstick, sk_plan *candidate, int turns, Timing *timing,
                    sk_error *error);

/* Seconds since some fixed time. */
double trial_clock(void);

#endif
