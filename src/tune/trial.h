/* One trial of the autotuner: checks a candidate kernel's values, and times it against the default
 * kernel. */
#ifndef SIGMAKIN_TUNE_TRIAL_H
#define SIGMAKIN_TUNE_TRIAL_H

#include "plan/plan.h"

enum { MOST_CHECKED_EVENTS = 250, MOST_TURNS = 15 };

/* Hooks with which tests can spoil a candidate, or replace the clock. Either may be NULL. */
typedef struct {
  void (*tamper)(sk_plan *candidate);
  double (*batch_seconds)(const sk_plan *plan);
} TrialHooks;

/* The baseline that candidates are compared with: reference values for a few events, and a batch on
 * which the default kernel is timed. The caller sets `plan` and `hooks`, and zeroes the rest. */
typedef struct {
  sk_plan *plan; /* the plan with the default kernel */
  TrialHooks hooks;
  double sqrts;
  int checked_events;
  double momenta[MOST_CHECKED_EVENTS * 4 * MAX_LEGS], expected[MOST_CHECKED_EVENTS];
  bool ill_conditioned[MOST_CHECKED_EVENTS];
  sk_batch *batch;
  size_t events;
  uint64_t valueless; /* events of the batch that give zero, NaN or infinity */
  double rate;
} Baseline;

/* Computes the reference values, checks the default plan against them, and chooses the size of the
 * batch. `options` are those that the plan was made with. */
sk_status baseline_prepare(Baseline *baseline, const Options *options, sk_error *error);

/* Frees the batch. The plan still belongs to the caller. */
void baseline_release(Baseline *baseline);

typedef struct {
  double rate, speedup; /* events a second, and the ratio to the default; medians over the turns */
  int turns_won;
} Timing;

/* Checks the candidate, and then times it and the default alternately, `turns` times each (at most
 * MOST_TURNS). Fails if the candidate does not run, or gives wrong values. */
sk_status trial_run(const Baseline *baseline, sk_plan *candidate, int turns, Timing *timing,
                    sk_error *error);

/* Returns the seconds on a monotonic clock. */
double trial_clock(void);

#endif
