/* The Monte Carlo integrator, which cross sections and event generation share.
 *
 * A collision has an integrand for each group of subprocesses. A weigher (weigher.h) turns numbered
 * trials of an integrand into weights, and a team of threads and ranks runs those trials in tasks.
 * A task's random numbers depend only on the seed and on its number, and results are merged in the
 * tasks' order, so no result depends on the number of threads.
 *
 * For example, sk_xsec calls integrator_start, which builds the channels and compiles the kernels;
 * adapt_channels, which fits the channels to the integrands; survey_weights, which samples with the
 * channels fixed; and integrator_estimate, which gives the cross section and its variance. */
#ifndef SIGMAKIN_INTEGRATE_INTEGRATOR_H
#define SIGMAKIN_INTEGRATE_INTEGRATOR_H

#include "integrate/second_stage.h"
#include "integrate/weigher.h"
#include "integrate/weight_sums.h"
#include "system/team.h"

/* The values of Series.stream. Each stage has its own, so that the stages share no random
 * numbers. */
enum { STREAM_INTEGRATION, STREAM_EVENTS, STREAM_ADAPTATION, STREAM_PILOT, STREAM_EXAMPLES };

/* What the caller wants in the end. It decides how many trials are worth spending on adaptation and
 * on the survey. */
typedef struct {
  double accuracy; /* a relative error, or 0 */
  double events;   /* a number of unweighted events, or 0 */
} Goal;

typedef struct {
  Arena arena;
  sk_collision *collision;
  Team team;
  u64 seed;
  int count; /* of the integrands and of the arrays below */
  Integrand *integrands;
  SecondStage *stages;
  Weigher weigher;
  bool *vanishes;   /* whether each integrand was dropped, for want of any non-zero weight */
  WeightSums *sums; /* each integrand's sums, over the last iteration or over the survey */
} Integrator;

/* Builds the integrands, and compiles and loads their kernels. `for_events` says that trials will
 * be completed into events. The caller must destroy the integrator even if this fails. */
sk_status integrator_start(Integrator *integrator, sk_collision *collision, const Team *team,
                           u64 seed, bool for_events, sk_error *error);
void integrator_destroy(Integrator *integrator);

/* Computes the weights of some trials, and their sums. Fails if any weight is not finite. They are
 * provisional if the integrand's second stage reweighs; see survivors.h. */
sk_status integrator_weigh(const Integrator *integrator, int thread, Trials trials,
                           Weights *weights, WeightSums *sums, sk_error *error);

/* One pass over all integrands: about `wanted[k]` trials of integrand k, rounded up to whole tasks
 * of `task_trials`. `work` runs one task, on any thread or rank, and `take` then receives the
 * results in order. */
typedef struct {
  const double *wanted;
  u32 stream;
  u32 *next_task; /* the number of each integrand's next task, which the pass advances */
  u32 task_trials;
  sk_status (*work)(void *context, int thread, Trials trials, Bytes *result, sk_error *error);
  void (*take)(void *context, Trials trials, Bytes result);
  void *context;
  const char *stage;
  double done_before, done_after; /* the fraction of `stage` to report at its start and end */
} SamplingPass;

sk_status integrator_pass(const Integrator *integrator, const SamplingPass *pass, sk_error *error);

/* Estimates from the present sums how many trials of one integrand the goal needs. */
double integrator_need(const Integrator *integrator, Goal goal, int integrand);

/* Returns the cross section of all integrands together, from the present sums. */
Estimate integrator_estimate(const Integrator *integrator);

/* The integral of |weight| over all integrands, in pb. */
double integrator_absolute(const Integrator *integrator);

/* Hands the weigher an integrand's channels and surrogate, after a change. */
sk_status integrator_update(Integrator *integrator, int integrand, sk_error *error);

/* ---- The first stage, which is in first_stage.c. Its changes need integrator_update. */

/* Trains a surrogate for each integrand k whose next `trials[k]` would pay for that. Each `round`
 * has other examples. Only fixed channels have a whole weight to guess, which the last round does.
 */
enum { AFTER_ADAPTATION = 1 << 20 };
sk_status first_stage_train(Integrator *integrator, const double *trials, u32 round,
                            sk_error *error);

/* Set the threshold of integrand k: for integrating, from the present sums, or to the guess that an
 * event's weight needs. */
void first_stage_aim(Integrator *integrator, int k, bool for_ceilings);
void first_stage_set_ceiling(Integrator *integrator, int k, double guess);

/* The sums of trials that a surrogate has sifted. */
WeightSums first_stage_sums(const Integrand *integrand, const Weights *weights, u32 count);

#endif
