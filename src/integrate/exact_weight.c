#include "integrate/exact_weight.h"

#include "cluster/draw.h"
#include "cluster/scales.h"
#include "support/bits.h"

typedef struct {
  const sk_collision *collision;
  const Integrand *integrand;
  const SecondStage *stage;
  const Weigher *weigher;
  int thread;
  Series series;
  TrialPoint points[MOST_CLUSTERED];
  double luminosity[MOST_CLUSTERED]; /* provisional and damped; the next alpha_s is provisional */
  double damping[MOST_CLUSTERED];
  ClusteredTrial *trials;
  DiagramPoint for_diagrams[MOST_CLUSTERED];
  DrawnDiagram drawn[MOST_CLUSTERED];
  double for_kernel[MOST_CLUSTERED * 2 * 4 * MAX_LEGS];
} ClusterBlock;

/* ---- Scales */

static GivenScales given_scales(const ClusterBlock *block, const TrialPoint *point) {
  const Sampler *sampler = &block->integrand->sampler;
  const ScaleRule *rule = &sampler->scale_rule;
  const double swapped = point->frame[FRAME_SWAPPED];
  const PointScales scales =
      block->collision->scale == SCALE_CLUSTERED
          ? apply_scale_rule(rule, (PointScales){0}, swapped)
          : point_scales(sampler, sampler->scale, sampler->legs, point->p, point->frame);
  GivenScales given = {rule->factor, .renormalisation = scales.renormalisation};
  for (int leg = 0; leg < 2; leg++) {
    given.factorisation[leg] = scales.factorisation[leg];
    given.is_fixed[leg] =
        sampler->scale == SCALE_FIXED || rule->factorisation[leg ^ (swapped > 0)] > 0;
  }
  return given;
}

static bool is_too_soft(const ClusterBlock *block, const TrialPoint *point,
                        const GivenScales *given, const HistoryScales *scales) {
  const sk_collision *collision = block->collision;
  for (int leg = 0; leg < 2; leg++)
    if (collision->beams[leg ^ (point->frame[FRAME_SWAPPED] > 0)].density != DENSITY_NONE &&
        !given->is_fixed[leg] &&
        scales->density_start[leg] < collision->clustering.least_factorisation)
      return true;
  return false;
}

/* In MadEvent it is always the same one of two mirror images, which makes the beams differ. A
 * random choice gives the same cross section between equal beams, and keeps them equal. */
static bool is_crossed(const ClusterBlock *block, const GivenScales *given, u32 trial) {
  if (!block->stage->crosses_scales || given->is_fixed[0] || given->is_fixed[1])
    return false;
  double uniform[4];
  series_uniforms(block->series, trial, USE_DIAGRAM, uniform);
  return uniform[1] < 0.5;
}

/* ---- The factors of MLM */

static double emission_factor(const ClusterBlock *block, const HistoryScales *scales,
                              ClusteredTrial *trial) {
  const ClusterSettings *settings = &block->collision->clustering;
  const Integrand *integrand = block->integrand;
  double factor = 1;
  for (int k = 0; k < scales->emission_count && settings->alpha_s_runs; k++) {
    const double scale = settings->emission_factor * scales->emissions[k];
    factor *= pdf_alpha_s(&integrand->sampler.pdf, integrand->pdf, scale * scale) / trial->alpha_s;
    trial->scales.emissions[trial->scales.emission_count++] = scales->emissions[k];
    trial->scales.strong_power--;
  }
  return factor;
}

/* A heavy quark has no density below its mass, and so cannot have evolved from there. */
static double density_factor(const ClusterBlock *block, int leg, const DensityStep *step, double x,
                             ClusteredTrial *trial) {
  const Model *model = block->collision->model;
  const int side = leg ^ trial->subprocess->swapped;
  int particle = step->leg == NO_LEAD ? step->particle : trial->subprocess->particle[step->leg];
  if (step->conjugate)
    particle = model->particles[particle].antiparticle;
  const int pdg = model->particles[particle].pdg;
  const Partons parton = {1, {beam_parton_code(&block->collision->beams[side], model, pdg)}};
  const SamplerTables tables = integrand_tables(block->integrand);
  double from[MOST_PARTONS], to[MOST_PARTONS];
  beam_densities(tables, 0, side, &parton, x * step->share, squared(step->from), from);
  beam_densities(tables, 0, side, &parton, x * step->share, squared(step->to), to);
  DensityFactors *listed = &trial->scales.densities[leg];
  listed->pdg[listed->count] = pdg;
  listed->fraction[listed->count] = x * step->share_before;
  listed->scale[listed->count++] = step->to;
  return from[0] < 1e-10 * x * step->share ? 0 : to[0] / from[0];
}

/* ---- One trial */

static void take_tree(const ClusterBlock *block, int slot, int shown, ClusteredTrial *trial) {
  const DiagramSet *set = block->stage->diagrams;
  const Tree *own = &set->trees[block->drawn[slot].diagram];
  trial->tree = &set->trees[shown];
  trial->resonances = 0;
  unsigned lines = tree_resonances(set, own, block->for_diagrams[slot].momenta);
  for (; lines; lines &= lines - 1)
    trial->resonances |= 1U << (tree_line(set, trial->tree, own->lines[lowest_bit(lines)].legs) -
                                trial->tree->lines);
}

/* Leaves out of the ratio how |M|^2 changes with alpha_s. */
static void cluster_trial(const ClusterBlock *block, int slot, ClusteredTrial *trial) {
  const Integrand *integrand = block->integrand;
  const DiagramSet *set = block->stage->diagrams;
  const TrialPoint *point = &block->points[slot];
  const DrawnDiagram *drawn = &block->drawn[slot];
  History history;
  Jets jets;
  HistoryScales scales;
  jets_cluster(set, drawn->diagram, block->for_diagrams[slot].momenta, &history, &jets);
  const GivenScales given = given_scales(block, point);
  trial->ratio = 0;
  if (!history_scales(set->settings, &history, &jets, &given, &scales) ||
      (block->stage->reweighs && is_too_soft(block, point, &given, &scales)))
    return;
  BeamFactors beams;
  const int crossed = is_crossed(block, &given, trial->trial);
  const PointScales start = {scales.renormalisation,
                             {scales.density_start[crossed], scales.density_start[!crossed]}};
  beam_factors_at(integrand_tables(integrand), point->p, point->frame, start, &beams);
  double uniform[CHOICES], luminosity, sum;
  series_uniforms(block->series, trial->trial, USE_CHOICES, uniform);
  trial->subprocess =
      trial_choose_flavours(integrand, point, &beams, uniform[CHOICE_FLAVOURS], &luminosity, &sum);
  trial->alpha_s = beams.alpha_s;
  trial->factorisation = fmax(scales.factorisation[0], scales.factorisation[1]);
  trial_plain_scales(integrand, trial->subprocess, &beams,
                     set->powers[set->trees[history.diagram].power], &trial->scales);
  memcpy(trial->jet_scale, scales.jet_scale, sizeof trial->jet_scale);
  take_tree(block, slot, set->settings->mlm ? history.diagram : drawn->diagram, trial);
  trial->ratio = luminosity / block->luminosity[slot] * emission_factor(block, &scales, trial);
  for (int leg = 0; leg < 2; leg++)
    for (int k = 0; k < scales.step_count[leg] && trial->scales.densities[leg].count; k++)
      trial->ratio *= density_factor(block, leg, &scales.steps[leg][k], beams.x[leg], trial);
}

/* ---- A block of trials */

static void weigh_provisionally(ClusterBlock *block, int slot) {
  const Sampler *sampler = &block->integrand->sampler;
  const TrialPoint *point = &block->points[slot];
  block->luminosity[slot] = luminosity(sampler, &point->beams, point->frame[FRAME_SWAPPED]);
  block->damping[slot] =
      sampler->damping.scale > 0 ? damping_factor(&sampler->damping, sampler->legs, point->p) : 1;
  block->luminosity[slot] *= block->damping[slot];
  block->for_diagrams[slot].alpha_s = point->beams.alpha_s;
  memcpy(block->for_diagrams[slot].momenta, point->p, sizeof point->p);
}

/* At a damped point, only some unlikely diagrams pass xqcut. One draw would seldom find them, and
 * then give a huge ratio, so the draws are as many more as the point is damped. */
static int draws_for(const ClusterBlock *block, int slot) {
  const double damping = block->damping[slot], plenty = 4, most = 1e4;
  return damping < 1 && block->stage->draws_for_history ? (int)fmin(plenty / damping, most) : 1;
}

/* Decides by a uniform number, and leaves another that is independent of the decision. */
static bool happens(double chance, double *uniform) {
  const bool does = *uniform < chance;
  *uniform = does ? *uniform / chance : (*uniform - chance) / (1 - chance);
  return does;
}

/* The trial gets the mean ratio of all draws, and all else from one that is chosen by its part in
 * that mean. */
static void cluster_by_chances(void *context, int slot, DiagramChances chances) {
  ClusterBlock *block = context;
  ClusteredTrial *trial = &block->trials[slot], other = {.trial = trial->trial};
  const DiagramSet *set = block->stage->diagrams;
  DrawnDiagram *drawn = &block->drawn[slot];
  double uniform[4], share, sum = 0;
  series_uniforms(block->series, trial->trial, USE_DIAGRAM, uniform);
  DiagramDraws draws = {.chances = chances, .draws = draws_for(block, slot), .uniform = uniform[0]};
  int chosen = 0;
  for (double choice = uniform[2]; draws_next(set, &draws, &drawn->diagram, &share);) {
    const bool is_first = sum == 0;
    ClusteredTrial *own = is_first ? trial : &other;
    cluster_trial(block, slot, own);
    const double part = share * fabs(own->ratio);
    sum += part;
    if (!is_first && !happens(part / sum, &choice))
      continue;
    chosen = drawn->diagram;
    *trial = *own;
  }
  drawn->diagram = chosen;
  trial->ratio = copysign(sum, trial->ratio);
  if (block->stage->squares)
    drawn_sum_powers(set, chances, drawn);
}

/* Where |M|^2 has several powers of alpha_s, the kernel has to give it at both values. */
static sk_status evaluate_again(const ClusterBlock *block, sk_plan *plan, ClusteredTrial *trials,
                                int count, sk_error *error) {
  double alpha_s[2][MOST_CLUSTERED], values[2][MOST_CLUSTERED];
  for (int k = 0; k < count; k++) {
    alpha_s[0][k] = block->for_diagrams[k].alpha_s;
    alpha_s[1][k] = trials[k].ratio != 0 ? trials[k].alpha_s : alpha_s[0][k];
  }
  for (int exact = 0; exact < 2; exact++) {
    const sk_job job = {.size = sizeof job,
                        .events = (size_t)count,
                        .momenta = block->for_kernel,
                        .alpha_s = alpha_s[exact],
                        .values = values[exact]};
    TRY(weigher_evaluate(block->weigher, block->thread, plan, job, error));
  }
  for (int k = 0; k < count; k++)
    trials[k].ratio *=
        (values[0][k] != 0 ? values[1][k] / values[0][k] : 0) *
        drawn_chance_ratio(block->stage->diagrams, &block->drawn[k], alpha_s[1][k] / alpha_s[0][k]);
  return SK_OK;
}

sk_status trials_cluster(const Integrator *integrator, int thread, Series series, bool for_event,
                         ClusteredTrial *trials, int count, sk_error *error) {
  if (count <= 0)
    return SK_OK;
  ClusterBlock block; /* too large to clear for a few trials */
  block.collision = integrator->collision;
  block.integrand = &integrator->integrands[series.group];
  block.weigher = &integrator->weigher;
  block.thread = thread;
  block.series = series;
  const SecondStage *stage = block.stage = &integrator->stages[series.group];
  sk_plan *plan = weigher_plan(&integrator->weigher, thread, (int)series.group);
  u32 numbers[MOST_CLUSTERED];
  for (int k = 0; k < count; k++)
    numbers[k] = trials[k].trial;
  trials_redraw(block.integrand, series, numbers, (u32)count,
                (Paged){block.for_kernel, kernel_momentum_numbers(&plan->kernel), 1, 8},
                block.points);
  for (int k = 0; k < count; k++) {
    weigh_provisionally(&block, k);
    block.drawn[k] = (DrawnDiagram){0};
  }
  block.trials = trials;
  const bool draws = stage->draws_for_history || (for_event && stage->draws_for_event);
  if (draws)
    TRY(diagrams_weigh(stage->diagrams, stage->squares, block.integrand->sampler.s,
                       block.for_diagrams, count, cluster_by_chances, &block, error));
  for (int k = 0; k < count && !draws; k++)
    cluster_trial(&block, k, &trials[k]);
  if (!stage->reweighs || block.integrand->sampler.alpha_s > 0)
    return SK_OK;
  if (stage->strong_powers[0] != stage->strong_powers[1])
    return evaluate_again(&block, plan, trials, count, error);
  for (int k = 0; k < count; k++)
    if (trials[k].ratio != 0)
      trials[k].ratio *=
          whole_power(trials[k].alpha_s / block.for_diagrams[k].alpha_s, stage->strong_powers[0]);
  return SK_OK;
}
