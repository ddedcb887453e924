/* Runs the iterations of the adaptation. Each samples the unfinished integrands, updates their
 * channels (see phasespace/vegas.h), and decides how large the next one is. */
#include "integrate/adapt.h"

#include "phasespace/vegas.h"
#include "support/side_by_side.h"

#include <stdlib.h>
#include <string.h>

/* An integrand is taken to be zero if it has given no weight after this many trials in all, or
 * after this many points of one iteration have passed the cuts. */
enum { MOST_EMPTY_TRIALS = 1 << 23, MOST_EMPTY_POINTS = 1 << 12 };

/* An iteration counts only if its effective sample size, sum(|w|)^2 / sum(w^2), reaches this.
 * Otherwise the next has twice the trials. */
enum { LEAST_EFFECTIVE = 30 };

/* The first iterations adapt to |weight|, which is stable. Later ones adapt to its square, which
 * minimises the variance. */
enum { STEADY_ITERATIONS = 4 };

/* For events, the iterations after one with squares adapt to a higher power, which lowers the
 * ceiling by a factor of two or three at nearly the same variance. A few outliers would then decide
 * all, so beyond some multiple of the typical weight only the square counts. */
enum { POWER_FOR_EVENTS = 4, MOST_TYPICAL = 6 };

typedef struct {
  int iterations; /* those that had enough effective trials to count */
  double spent;   /* the trials of all iterations so far */
  int power;      /* of |weight|, to which the present iteration adapts */
  double typical; /* sum(w^2) / sum(|w|) in the last iteration */
  SplitTally *tallies;
} IntegrandProgress;

typedef struct {
  Integrator *integrator;
  IntegrandProgress *progress;
  double *wanted; /* the trials of each integrand's next iteration; 0 once it is finished */
  double *ahead;  /* the trials that a surrogate would serve if it were trained now; mostly 0 */
  u32 *next_task;
  u32 round;
} Adaptation;

/* The result of a task. In memory the weights are followed by each trial's steps, as path_trace
 * gives them. */
typedef struct {
  WeightSums sums;
  double weights[];
} TracedWeights;

static int steps_of(const Adaptation *adaptation, Trials trials) {
  return adaptation->integrator->integrands[trials.series.group].sampler.legs - 2;
}

static sk_status trace_task(void *context, int thread, Trials trials, Bytes *result,
                            sk_error *error) {
  const Adaptation *adaptation = context;
  const int steps = steps_of(adaptation, trials);
  result->size =
      sizeof(TracedWeights) + trials.count * (sizeof(double) + (size_t)steps * sizeof(u32));
  TracedWeights *traces = result->data = malloc(result->size);
  if (!traces)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  Weights weights;
  TRY(integrator_weigh(adaptation->integrator, thread, trials, &weights, &traces->sums, error));
  memcpy(traces->weights, weights.weight, trials.count * sizeof(double));
  const Integrand *integrand = &adaptation->integrator->integrands[trials.series.group];
  /* Where chance has decided whether a trial goes on, its guess says more than its weight. */
  for (u32 k = 0; weights.guess && k < trials.count; k++)
    if (surrogate_chance(integrand_surrogate(integrand), weights.guess[k]) < 1)
      traces->weights[k] = weights.guess[k];
  host_sampler_for(integrand)->trace(integrand_tables(integrand), trials.series, trials.first,
                                     trials.count, (u32 *)(traces->weights + trials.count));
  return SK_OK;
}

static void tally_task(void *context, Trials trials, Bytes result) {
  const Adaptation *adaptation = context;
  const IntegrandProgress *progress = &adaptation->progress[trials.series.group];
  const TracedWeights *traces = result.data;
  const int steps = steps_of(adaptation, trials);
  weight_sums_merge(&adaptation->integrator->sums[trials.series.group], &traces->sums);
  const u32 *words = (const u32 *)(traces->weights + trials.count);
  const double cap = MOST_TYPICAL * progress->typical;
  for (u32 k = 0; k < trials.count; k++, words += steps) {
    const double size = fabs(traces->weights[k]);
    double value = progress->power > 1 ? size * size : size;
    for (int power = 2; power < progress->power; power++)
      value *= fmin(size, cap) / progress->typical;
    vegas_tally(progress->tallies, words, steps, value);
  }
}

static double first_trials(const Integrand *integrand) {
  return 2048 + 32.0 * integrand->sampler.channels.classes;
}

/* Beyond this many trials, further adaptation no longer improves the grids. */
static double most_trials(const Integrand *integrand) {
  return 400 * first_trials(integrand);
}

/* Sets the size of integrand k's next iteration, and returns the fraction of its adaptation that is
 * done. It is finished after at least STEADY_ITERATIONS + 1 iterations, once it has had 30% or
 * half of the trials that the goal would now need. */
static double plan_next(Adaptation *adaptation, Goal goal, int k) {
  Integrator *integrator = adaptation->integrator;
  const WeightSums *sums = &integrator->sums[k];
  IntegrandProgress *progress = &adaptation->progress[k];
  double *wanted = &adaptation->wanted[k];
  progress->spent += sums->trials;
  const double effective = sums->squares > 0 ? sums->absolute * sums->absolute / sums->squares : 0;
  if (effective == 0 &&
      (progress->spent >= MOST_EMPTY_TRIALS || sums->passed >= MOST_EMPTY_POINTS)) {
    integrator->vanishes[k] = true;
    *wanted = 0;
    return 1;
  }
  if (effective < LEAST_EFFECTIVE && progress->spent < MOST_EMPTY_TRIALS) {
    *wanted *= 2;
    return 0;
  }
  progress->iterations++;
  progress->typical = sums->squares / sums->absolute;
  if (progress->iterations >= STEADY_ITERATIONS)
    progress->power =
        goal.events > 0 && progress->iterations > STEADY_ITERATIONS ? POWER_FOR_EVENTS : 2;
  const double worth = fmin((goal.events > 0 ? 0.3 : 0.5) * integrator_need(integrator, goal, k),
                            most_trials(&integrator->integrands[k]));
  const double done =
      fmin(progress->iterations / (STEADY_ITERATIONS + 1.0), progress->spent / fmax(worth, 1));
  *wanted = done < 1 ? 1.25 * *wanted : 0;
  /* By now the channels are near their final form, and the goal's need is known. */
  if (progress->iterations == STEADY_ITERATIONS)
    adaptation->ahead[k] = worth + integrator_need(integrator, goal, k);
  return fmin(done, 1);
}

/* Trains the surrogates that are due, and gives the weigher all that has changed. */
static sk_status prepare_iteration(Adaptation *adaptation, sk_error *error) {
  Integrator *integrator = adaptation->integrator;
  TRY(first_stage_train(integrator, adaptation->ahead, adaptation->round++, error));
  for (int k = 0; k < integrator->count; k++) {
    adaptation->ahead[k] = 0;
    if (adaptation->wanted[k] == 0)
      continue;
    first_stage_aim(integrator, k, false);
    TRY(integrator_update(integrator, k, error));
  }
  return SK_OK;
}

static sk_status move_channels(const void *context, int k, sk_error *error) {
  (void)error;
  const Adaptation *adaptation = context;
  const Integrand *integrand = &adaptation->integrator->integrands[k];
  const IntegrandProgress *progress = &adaptation->progress[k];
  const Channels channels = integrand->sampler.channels;
  if (adaptation->wanted[k] > 0) {
    vegas_adapt(channels, integrand->channels, progress->tallies, progress->power);
    memset(progress->tallies, 0, (size_t)channels.classes * sizeof(SplitTally));
  }
  return SK_OK;
}

static sk_status iterate(Adaptation *adaptation, Goal goal, double *done, sk_error *error) {
  Integrator *integrator = adaptation->integrator;
  const Weigher *weigher = &integrator->weigher;
  TRY(team_agree(&integrator->team, prepare_iteration(adaptation, error), error));
  for (int k = 0; k < integrator->count; k++)
    if (adaptation->wanted[k] > 0)
      integrator->sums[k] = (WeightSums){0};
  const SamplingPass pass = {adaptation->wanted,
                             STREAM_ADAPTATION,
                             adaptation->next_task,
                             weigher->kind->least_trials,
                             trace_task,
                             tally_task,
                             adaptation,
                             "adapting",
                             *done,
                             *done};
  TRY(integrator_pass(integrator, &pass, error));
  double least_done = 1;
  sk_status status = side_by_side(integrator->count, move_channels, adaptation, error);
  for (int k = 0; k < integrator->count && status == SK_OK; k++) {
    if (adaptation->wanted[k] == 0)
      continue;
    least_done = fmin(least_done, plan_next(adaptation, goal, k));
    if (adaptation->wanted[k] == 0)
      status = integrator_update(integrator, k, error);
  }
  *done = fmax(*done, least_done);
  return team_agree(&integrator->team, status, error);
}

static sk_status prepare(Adaptation *adaptation, Arena *arena, sk_error *error) {
  const Integrator *integrator = adaptation->integrator;
  jmp_buf exhausted;
  if (setjmp(exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  arena->exhausted = &exhausted;
  adaptation->progress = NEW(arena, IntegrandProgress, integrator->count);
  adaptation->wanted = NEW(arena, double, integrator->count);
  adaptation->ahead = NEW(arena, double, integrator->count);
  adaptation->next_task = NEW(arena, u32, integrator->count);
  for (int k = 0; k < integrator->count; k++) {
    const Integrand *integrand = &integrator->integrands[k];
    adaptation->progress[k].tallies = NEW(arena, SplitTally, integrand->sampler.channels.classes);
    adaptation->progress[k].power = 1;
    adaptation->wanted[k] = integrator->vanishes[k] ? 0 : first_trials(integrand);
    adaptation->ahead[k] = (STEADY_ITERATIONS + 2) * adaptation->wanted[k];
  }
  arena->exhausted = NULL;
  return SK_OK;
}

static sk_status check_not_all_vanish(const Integrator *integrator, sk_error *error) {
  sk_collision *collision = integrator->collision;
  double passed = 0;
  int left = 0;
  for (int k = 0; k < integrator->count; k++) {
    passed += integrator->sums[k].passed;
    left += !integrator->vanishes[k];
  }
  if (!left && passed > 0)
    return FAIL(error, SK_ERROR_KINEMATICS,
                "'%s' has no cross section: its matrix element or its parton densities are zero "
                "wherever the cuts allow",
                collision->info.process);
  if (!left)
    return FAIL(error, SK_ERROR_KINEMATICS, "none of %d points of '%s' passes the cuts %s",
                MOST_EMPTY_TRIALS, collision->info.process, collision->info.cuts);
  for (int k = 0; k < integrator->count; k++)
    if (integrator->vanishes[k] && integrator->integrands[k].channels)
      collision_warn(collision, "'%s' is left out, as none of its points has a weight",
                     integrand_name(&integrator->integrands[k]));
  return SK_OK;
}

sk_status adapt_channels(Integrator *integrator, Goal goal, sk_error *error) {
  Adaptation adaptation = {.integrator = integrator};
  Arena arena = {0};
  const sk_status own = prepare(&adaptation, &arena, error);
  sk_status status = team_agree(&integrator->team, own, error);
  for (double done = 0; done < 1 && own == SK_OK && status == SK_OK;)
    status = iterate(&adaptation, goal, &done, error);
  arena_clear(&arena);
  TRY(status);
  return check_not_all_vanish(integrator, error);
}
