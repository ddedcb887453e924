/* A collision's integrands, and the team that weighs their trials. */
#ifndef SIGMAKIN_INTEGRATE_INTEGRATOR_H
#define SIGMAKIN_INTEGRATE_INTEGRATOR_H

#include "integrate/weigher.h"
#include "integrate/weight_sums.h"
#include "system/team.h"

/* Each has trials of its own. */
enum { STREAM_INTEGRATION, STREAM_EVENTS, STREAM_ADAPTATION };

/* What the trials are for, which decides how many are worth spending beforehand. */
typedef struct {
  double accuracy; /* a relative error, or 0 */
  double events;   /* unweighted ones, or 0 */
} Goal;

typedef struct {
  Arena arena;
  sk_collision *collision;
  Team team;
  u64 seed;
  int count; /* of the integrands and of the arrays below */
  Integrand *integrands;
  Weigher weigher;
  bool *vanishes;   /* no trial has had a weight */
  WeightSums *sums; /* since the channels last changed */
} Integrator;

/* Compiles and loads; with `breakdown`, what events need too. Destroy it also after a failure. */
sk_status integrator_start(Integrator *integrator, sk_collision *collision, const Team *team,
                           u64 seed, bool breakdown, sk_error *error);
void integrator_destroy(Integrator *integrator);

/* The weigher's run, which refuses a weight that is not finite, and its sums. */
sk_status integrator_weigh(const Integrator *integrator, int thread, Trials trials,
                           Weights *weights, WeightSums *sums, sk_error *error);

/* Has the team weigh about `wanted[k]` trials of each integrand, in whole tasks. */
typedef struct {
  const double *wanted;
  u32 stream;
  u32 *next_task; /* by integrand; it is advanced */
  u32 task_trials;
  sk_status (*work)(void *context, int thread, Trials trials, Bytes *result, sk_error *error);
  void (*take)(void *context, Trials trials, Bytes result);
  void *context;
  const char *stage;
  double done_before, done_after; /* for the progress function */
} Pass;

sk_status integrator_pass(const Integrator *integrator, const Pass *pass, sk_error *error);

/* The trials that the goal needs of one integrand, as far as the sums tell. */
double integrator_need(const Integrator *integrator, Goal goal, int integrand);

/* Of all the sums together. */
Estimate integrator_estimate(const Integrator *integrator);

#endif
