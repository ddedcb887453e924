/* Starts the integrator on every rank, and hands the tasks of a pass to the team. */
#include "integrate/integrator.h"

#include "support/side_by_side.h"

#include <stdlib.h>

static sk_status build_integrands(Integrator *integrator, sk_error *error) {
  Arena *arena = &integrator->arena;
  jmp_buf exhausted;
  if (setjmp(exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  arena->exhausted = &exhausted;
  const sk_collision *collision = integrator->collision;
  integrator->count = collision->groups.count;
  integrator->integrands = NEW(arena, Integrand, integrator->count);
  integrator->stages = NEW(arena, SecondStage, integrator->count);
  integrator->vanishes = NEW(arena, bool, integrator->count);
  integrator->sums = NEW(arena, WeightSums, integrator->count);
  for (int k = 0; k < integrator->count; k++) {
    integrand_build(arena, collision, &collision->groups.at[k], &integrator->integrands[k]);
    integrator->vanishes[k] = !integrator->integrands[k].channels;
  }
  arena->exhausted = NULL;
  return SK_OK;
}

typedef struct {
  const Integrator *integrator;
  bool for_events;
} StageJobs;

static sk_status create_stage(const void *context, int number, sk_error *error) {
  const StageJobs *jobs = context;
  const Integrator *integrator = jobs->integrator;
  return second_stage_create(integrator->collision, &integrator->integrands[number],
                             jobs->for_events, &integrator->stages[number], error);
}

static sk_status create_stages(Integrator *integrator, bool for_events, sk_error *error) {
  TRY(side_by_side(integrator->count, create_stage, &(StageJobs){integrator, for_events}, error));
  for (int k = 0; k < integrator->count; k++)
    if (second_stage_lacks_squares(&integrator->stages[k]))
      collision_warn(integrator->collision,
                     "the single diagrams of '%s' cannot be computed, so it takes sde-strategy=2",
                     integrand_name(&integrator->integrands[k]));
  return SK_OK;
}

static sk_status start_alone(Integrator *integrator, bool for_events, sk_error *error) {
  sk_collision *collision = integrator->collision;
  TRY(build_integrands(integrator, error));
  bool has_phase_space = false;
  for (int k = 0; k < integrator->count; k++)
    has_phase_space |= !integrator->vanishes[k];
  if (!has_phase_space)
    return FAIL(error, SK_ERROR_KINEMATICS,
                "no event of '%s' can pass the cuts: with %s it needs more than sqrt(s) = %.9g GeV",
                collision->info.process, collision->info.cuts,
                sqrt(integrator->integrands[0].sampler.s));
  TRY(create_stages(integrator, for_events, error));
  TRY(collision_load(collision, error));
  const bool on_gpu = collision->groups.at[0].plans[0]->kernel.request.machine.kind == MACHINE_GPU;
  integrator->weigher = (Weigher){on_gpu ? &gpu_weigher : &host_weigher, collision,
                                  integrator->integrands, integrator->team.threads, NULL};
  return integrator->weigher.kind->start(&integrator->weigher, error);
}

sk_status integrator_start(Integrator *integrator, sk_collision *collision, const Team *team,
                           u64 seed, bool for_events, sk_error *error) {
  *integrator = (Integrator){.collision = collision, .team = *team, .seed = seed};
  integrator->team.threads = collision->devices;
  TRY(team_start(&integrator->team, error));
  TRY(team_report(&integrator->team, "compiling", 0, error));
  TRY(team_agree(&integrator->team, start_alone(integrator, for_events, error), error));
  /* CPUs and GPUs use tasks of different sizes, so ranks that mixed them would number their tasks
   * differently, and wait for each other forever. */
  u32 first_ranks = integrator->weigher.kind->most_trials;
  TRY(team_share(&integrator->team, &first_ranks, sizeof first_ranks, error));
  return team_agree(&integrator->team,
                    first_ranks == integrator->weigher.kind->most_trials
                        ? SK_OK
                        : FAIL(error, SK_ERROR_ARGUMENT, "some ranks use a GPU, and others do not"),
                    error);
}

void integrator_destroy(Integrator *integrator) {
  if (integrator->weigher.kind)
    integrator->weigher.kind->stop(&integrator->weigher);
  for (int k = 0; integrator->stages && k < integrator->count; k++)
    second_stage_destroy(&integrator->stages[k]);
  arena_clear(&integrator->arena);
}

sk_status integrator_update(Integrator *integrator, int integrand, sk_error *error) {
  Weigher *weigher = &integrator->weigher;
  return weigher->kind->update ? weigher->kind->update(weigher, integrand, error) : SK_OK;
}

static WeightSums plain_sums(const Weights *weights, u32 count) {
  WeightSums own = {.trials = count, .passed = weights->passed};
  for (u32 k = 0; k < count; k++) {
    const double weight = weights->weight[k], size = fabs(weight);
    own.sum += weight;
    own.squares += weight * weight;
    own.absolute += size;
    own.outside += (weights->marks[k] & TRIAL_OUTSIDE) * size;
    own.largest = size > own.largest ? size : own.largest;
  }
  return own;
}

sk_status integrator_weigh(const Integrator *integrator, int thread, Trials trials,
                           Weights *weights, WeightSums *sums, sk_error *error) {
  TRY(team_poll(&integrator->team, thread, error));
  TRY(integrator->weigher.kind->run(&integrator->weigher, thread, trials, weights, error));
  const Integrand *integrand = &integrator->integrands[trials.series.group];
  /* A second stage corrects the sums of the very weights that it is given. */
  const bool is_corrected =
      integrator->stages[trials.series.group].reweighs && trials.series.stream != STREAM_ADAPTATION;
  *sums = weights->guess && !is_corrected ? first_stage_sums(integrand, weights, trials.count)
                                          : plain_sums(weights, trials.count);
  if (isfinite(sums->squares))
    return SK_OK;
  return FAIL(error, SK_ERROR_KINEMATICS,
              "a point of '%s' has no finite weight in %s precision: it needs tighter cuts, or a "
              "wider precision",
              integrand_name(integrand), integrator->collision->info.precision);
}

/* The tasks of a pass that are handed to the team at once. Progress is reported between batches. */
typedef struct {
  const SamplingPass *pass;
  Trials *trials;
} TaskBatch;

static sk_status work_in_batch(void *context, uint64_t task, int thread, Bytes *result,
                               sk_error *error) {
  const TaskBatch *batch = context;
  return batch->pass->work(batch->pass->context, thread, batch->trials[task], result, error);
}

static sk_status take_in_batch(void *context, uint64_t task, Bytes result, sk_error *error) {
  (void)error;
  const TaskBatch *batch = context;
  batch->pass->take(batch->pass->context, batch->trials[task], result);
  return SK_OK;
}

static u64 tasks_for(const SamplingPass *pass, int integrand) {
  return (u64)ceil(pass->wanted[integrand] / pass->task_trials);
}

static sk_status run_batches(const Integrator *integrator, TaskBatch batch, u64 room,
                             sk_error *error) {
  const SamplingPass *pass = batch.pass;
  u64 all = 0, handed = 0;
  for (int k = 0; k < integrator->count; k++)
    all += tasks_for(pass, k);
  Tasks tasks = {0, work_in_batch, take_in_batch, &batch, false};
  for (int k = 0; k < integrator->count; k++)
    for (u64 left = tasks_for(pass, k); left; left--) {
      const Series series = {integrator->seed, pass->stream, (u32)k, pass->next_task[k]++};
      batch.trials[tasks.count++] = (Trials){series, 0, pass->task_trials};
      if (++handed < all && tasks.count < room)
        continue;
      TRY(team_run(&integrator->team, &tasks, error));
      tasks.count = 0;
      const double step = (pass->done_after - pass->done_before) / (double)all;
      TRY(team_report(&integrator->team, pass->stage, pass->done_before + step * (double)handed,
                      error));
    }
  return SK_OK;
}

sk_status integrator_pass(const Integrator *integrator, const SamplingPass *pass, sk_error *error) {
  const u64 room = 8 * (u64)integrator->team.workers;
  const TaskBatch batch = {pass, malloc(room * sizeof(Trials))};
  sk_status status =
      team_agree(&integrator->team,
                 batch.trials ? SK_OK : FAIL(error, SK_ERROR_MEMORY, "out of memory"), error);
  if (status == SK_OK && batch.trials)
    status = run_batches(integrator, batch, room, error);
  free(batch.trials);
  return status;
}

Estimate integrator_estimate(const Integrator *integrator) {
  Estimate estimate = {0};
  for (int k = 0; k < integrator->count; k++)
    estimate_add(&estimate, &integrator->sums[k]);
  return estimate;
}

double integrator_absolute(const Integrator *integrator) {
  double absolute = 0;
  for (int k = 0; k < integrator->count; k++)
    absolute += weight_sums_mean_size(&integrator->sums[k]);
  return absolute;
}

double integrator_need(const Integrator *integrator, Goal goal, int integrand) {
  const WeightSums *own = &integrator->sums[integrand];
  if (own->absolute == 0)
    return 0;
  const double absolute = integrator_absolute(integrator);
  double deviations = 0;
  for (int k = 0; k < integrator->count; k++)
    deviations += weight_sums_deviation(&integrator->sums[k]);
  /* As in stratified sampling, the total of trials is least if each integrand's share is in
   * proportion to its standard deviation. */
  const double error = goal.accuracy * integrator_estimate(integrator).sigma;
  const double for_accuracy =
      goal.accuracy > 0 ? weight_sums_deviation(own) * deviations / (error * error) : 0;
  /* Unweighting takes (largest weight / mean weight) trials for each event. The largest weight is
   * guessed as 4 times that of a typical event, which is sum(w^2) / sum(|w|). */
  const double for_events = goal.events * 4 * own->squares / own->absolute / absolute;
  return fmax(for_accuracy, for_events);
}
