#include "arrays/weigh.h"

#include "integrate/adapt.h"
#include "plan/momenta.h"
#include "support/bits.h"

#include <stdlib.h>

static bool is_on_gpu(const sk_integrand *integrand) {
  return integrand->integrator.weigher.kind == &gpu_weigher;
}

/* The variance is least if a group's share follows the root of its mean squared weight. */
static double share_of(const Integrator *integrator, int group) {
  const WeightSums *sums = &integrator->sums[group];
  if (integrator->vanishes[group])
    return 0;
  return sums->trials > 0 ? sqrt(sums->squares / sums->trials) : 1;
}

static void slice_cube(sk_integrand *integrand) {
  const Integrator *integrator = &integrand->integrator;
  double total = 0, below = 0;
  for (int k = 0; k < integrator->count; k++)
    total += share_of(integrator, k);
  for (int k = 0; k < integrator->count; k++) {
    const double low = below / total, high = (below += share_of(integrator, k)) / total;
    const double factor = integrator->collision->polarisation_factor;
    if (high > low)
      PUSH(&integrand->arena, integrand->slices, (CubeSlice){k, low, high, factor / (high - low)});
  }
}

static void describe(sk_integrand *integrand) {
  const Integrator *integrator = &integrand->integrator;
  const char **names = NEW(&integrand->arena, const char *, integrator->count);
  int legs = 0;
  for (int k = 0; k < integrator->count; k++) {
    names[k] = integrand_name(&integrator->integrands[k]);
    legs = larger(legs, integrator->integrands[k].sampler.legs);
  }
  const int outgoing = legs - 2, choices = 1 + outgoing;
  const int continuous =
      integrator->integrands[0].sampler.density_count + larger(3 * outgoing - 4, 0);
  const int gpu = is_on_gpu(integrand) ? larger(kernel_of(integrand, 0)->gpu, 0) : -1;
  integrand->info =
      (sk_integrand_info){choices + continuous, choices, legs, gpu, integrator->count, names};
}

static sk_status make_lists(sk_integrand *integrand, sk_error *error) {
  jmp_buf exhausted;
  if (setjmp(exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  integrand->arena.exhausted = &exhausted;
  describe(integrand);
  slice_cube(integrand);
  for (int k = 0; k < integrand->integrator.collision->info.processes; k++)
    assignments_list(&integrand->arena, &integrand->integrator, k, &integrand->assignments[k]);
  integrand->arena.exhausted = NULL;
  return SK_OK;
}

static sk_status start(sk_integrand *integrand, sk_collision *collision,
                       const sk_integrand_job *job, sk_error *error) {
  Integrator *integrator = &integrand->integrator;
  const Team team = {.ranks = job->ranks,
                     .progress = job->progress,
                     .context = job->context,
                     .last = &integrand->last};
  TRY(integrator_start(integrator, collision, &team, job->seed, false, error));
  for (int k = 0; k < integrator->count; k++)
    if (integrator->stages[k].reweighs)
      return FAIL(error, SK_ERROR_ARGUMENT,
                  "the weight of '%s' is no function of its momenta, since it depends on a history "
                  "that is drawn: give a scale such as 91.188 or ht/2, and no merging",
                  integrand_name(&integrator->integrands[k]));
  if (job->accuracy > 0)
    TRY(adapt_channels(integrator, (Goal){.accuracy = job->accuracy}, error));
  TRY(make_lists(integrand, error));
  return is_on_gpu(integrand) ? start_on_gpu(integrand, error) : SK_OK;
}

sk_status integrand_create(sk_collision *collision, const sk_integrand_job *job,
                           sk_integrand **integrand, sk_error *error) {
  if (collision->rambo)
    return FAIL(error, SK_ERROR_ARGUMENT, "an integrand needs the channels, not phase-space=rambo");
  sk_integrand *created = calloc(1, sizeof *created);
  if (!created)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  const sk_status status = start(created, collision, job, error);
  if (status == SK_OK)
    *integrand = created;
  else
    integrand_destroy(created);
  return status;
}

void integrand_destroy(sk_integrand *integrand) {
  if (!integrand)
    return;
  if (is_on_gpu(integrand))
    stop_on_gpu(integrand);
  integrator_destroy(&integrand->integrator);
  arena_clear(&integrand->arena);
  free(integrand);
}

sk_status integrand_map(const sk_integrand *integrand, const sk_map_job *job, sk_error *error) {
  Faults faults = {job->events, job->events};
  TRY((is_on_gpu(integrand) ? map_on_gpu : map_on_host)(integrand, job, &faults, error));
  if (faults.outside < job->events)
    return FAIL(error, SK_ERROR_ARGUMENT, "point %llu has a coordinate that is not from 0 to 1",
                faults.outside);
  if (faults.not_finite < job->events)
    return FAIL(error, SK_ERROR_KINEMATICS,
                "point %llu has no finite weight in %s precision: it needs tighter cuts, or a "
                "wider precision",
                faults.not_finite, integrand->integrator.collision->info.precision);
  return SK_OK;
}

static BeamRule beam_rule(const Sampler *sampler) {
  BeamRule rule = {.applies = 1};
  for (int side = 0; side < 2; side++)
    if (sampler->beams[side].kind == DENSITY_NONE)
      rule.light_cone[side] = sqrt(sampler->s) * exp(sampler->boost[side]);
  return rule;
}

sk_status integrand_sum(const sk_integrand *integrand, const sk_sum_job *job, sk_error *error) {
  const sk_collision *collision = integrand->integrator.collision;
  if (job->process < 0 || job->process >= collision->info.processes)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "the collision's processes have the indices 0 to %d, not %d",
                collision->info.processes - 1, job->process);
  const Assignments *assignments = &integrand->assignments[job->process];
  const char *name = collision->processes[job->process].info.process;
  if (!assignments->first)
    return FAIL(error, SK_ERROR_KINEMATICS, "no event of '%s' passes the cuts", name);
  if (assignments->is_mixed)
    return FAIL(error, SK_ERROR_PROCESS,
                "the subprocesses of '%s' differ in their masses or their number of legs, so no "
                "momenta suit them all: make them separate processes",
                name);
  if (job->legs != assignments->first->process.legs)
    return FAIL(error, SK_ERROR_ARGUMENT, "'%s' has %d legs, but the momenta have %d", name,
                assignments->first->process.legs, job->legs);
  if (job->events == 0)
    return SK_OK;
  const Job given = {.events = job->events,
                     .place = job->place,
                     .stream = job->stream,
                     .array = {{(void *)job->momenta, 4 * job->legs, 1, 8}}};
  if (job->check)
    TRY(momenta_check_job(
        assignments->first->plans[0], &given,
        beam_rule(&integrand->integrator.integrands[assignments->list.at[0].group].sampler),
        error));
  return (is_on_gpu(integrand) ? sum_on_gpu : sum_on_host)(integrand, job, error);
}
