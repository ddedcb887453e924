#include "integrate/adapt.h"

#include "phasespace/vegas.h"

#include <stdlib.h>
#include <string.h>

/* An integrand vanishes if none of so many trials passes, or so many that pass have no weight. */
enum { MOST_BLIND_TRIALS = 1 << 23, MOST_BLIND_POINTS = 1 << 12 };

/* An iteration counts if its weights amount to so many equal ones. */
enum { LEAST_EFFECTIVE = 30 };

/* These follow the weights, and the later ones their squares. */
enum { STEADY_ITERATIONS = 4 };

typedef struct {
  int iterations; /* that have counted */
  double spent;   /* trials */
  SplitTally *tallies;
} Course;

typedef struct {
  Integrator *integrator;
  Course *courses;
  double *wanted; /* of the next iteration; 0 once an integrand is finished */
  u32 *next_task;
} Adaptation;

/* A task's result. The steps of each trial follow the weights. */
typedef struct {
  WeightSums sums;
  double weights[];
} Traces;

static int steps_of(const Adaptation *adaptation, Trials trials) {
  return adaptation->integrator->integrands[trials.series.group].sampler.legs - 2;
}

static bool uses_squares(const Course *course) {
  return course->iterations >= STEADY_ITERATIONS;
}

static sk_status trace_task(void *context, int thread, Trials trials, Bytes *result,
                            sk_error *error) {
  const Adaptation *adaptation = context;
  const int steps = steps_of(adaptation, trials);
  result->size = sizeof(Traces) + trials.count * (sizeof(double) + (size_t)steps * sizeof(u32));
  Traces *traces = result->data = malloc(result->size);
  if (!traces)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  Weights weights;
  TRY(integrator_weigh(adaptation->integrator, thread, trials, &weights, &traces->sums, error));
  memcpy(traces->weights, weights.weight, trials.count * sizeof(double));
  const Integrand *integrand = &adaptation->integrator->integrands[trials.series.group];
  u32 *words = (u32 *)(traces->weights + trials.count);
  for (u32 k = 0; k < trials.count; k++, words += steps)
    vegas_trace(integrand_tables(integrand), trials.series, trials.first + k, words);
  return SK_OK;
}

static void tally_task(void *context, Trials trials, Bytes result) {
  const Adaptation *adaptation = context;
  const Course *course = &adaptation->courses[trials.series.group];
  const Traces *traces = result.data;
  const int steps = steps_of(adaptation, trials);
  weight_sums_merge(&adaptation->integrator->sums[trials.series.group], &traces->sums);
  const u32 *words = (const u32 *)(traces->weights + trials.count);
  const bool squares = uses_squares(course);
  for (u32 k = 0; k < trials.count; k++, words += steps) {
    const double weight = traces->weights[k];
    vegas_tally(course->tallies, words, steps, squares ? weight * weight : fabs(weight));
  }
}

static double first_trials(const Integrand *integrand) {
  return 2048 + 16.0 * integrand->sampler.channels.splits;
}

/* Past this, more trials change the grids no more. */
static double most_trials(const Integrand *integrand) {
  return 200 * first_trials(integrand);
}

/* Sets the size of the integrand's next iteration, and returns how far it has come. Adapting is
 * worth half as many trials as the goal then needs. */
static double plan_next(Adaptation *adaptation, Goal goal, int k) {
  Integrator *integrator = adaptation->integrator;
  const WeightSums *sums = &integrator->sums[k];
  Course *course = &adaptation->courses[k];
  double *wanted = &adaptation->wanted[k];
  course->spent += sums->trials;
  const double effective = sums->squares > 0 ? sums->absolute * sums->absolute / sums->squares : 0;
  if (effective == 0 && (course->spent >= MOST_BLIND_TRIALS || sums->passed >= MOST_BLIND_POINTS)) {
    integrator->vanishes[k] = true;
    *wanted = 0;
    return 1;
  }
  if (effective < LEAST_EFFECTIVE && course->spent < MOST_BLIND_TRIALS) {
    *wanted *= 2;
    return 0;
  }
  course->iterations++;
  const double worth =
      fmin(0.5 * integrator_need(integrator, goal, k), most_trials(&integrator->integrands[k]));
  const double done =
      fmin(course->iterations / (STEADY_ITERATIONS + 1.0), course->spent / fmax(worth, 1));
  *wanted = done < 1 ? 1.25 * *wanted : 0;
  return fmin(done, 1);
}

static sk_status iterate(Adaptation *adaptation, Goal goal, double *done, sk_error *error) {
  Integrator *integrator = adaptation->integrator;
  Weigher *weigher = &integrator->weigher;
  for (int k = 0; k < integrator->count; k++)
    if (adaptation->wanted[k] > 0)
      integrator->sums[k] = (WeightSums){0};
  const Pass pass = {adaptation->wanted,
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
  sk_status status = SK_OK;
  for (int k = 0; k < integrator->count && status == SK_OK; k++) {
    if (adaptation->wanted[k] == 0)
      continue;
    Integrand *integrand = &integrator->integrands[k];
    Course *course = &adaptation->courses[k];
    const Channels channels = integrand->sampler.channels;
    vegas_adapt(channels, integrand->channels, course->tallies, uses_squares(course));
    memset(course->tallies, 0, (size_t)channels.splits * sizeof(SplitTally));
    least_done = fmin(least_done, plan_next(adaptation, goal, k));
    if (weigher->kind->update)
      status = weigher->kind->update(weigher, k, error);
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
  adaptation->courses = NEW(arena, Course, integrator->count);
  adaptation->wanted = NEW(arena, double, integrator->count);
  adaptation->next_task = NEW(arena, u32, integrator->count);
  for (int k = 0; k < integrator->count; k++) {
    const Integrand *integrand = &integrator->integrands[k];
    adaptation->courses[k].tallies = NEW(arena, SplitTally, integrand->sampler.channels.splits);
    adaptation->wanted[k] = integrator->vanishes[k] ? 0 : first_trials(integrand);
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
                MOST_BLIND_TRIALS, collision->info.process, collision->info.cuts);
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
