#include "generate/complete.h"

#include "collision/resonances.h"
#include "generate/diagram_colours.h"
#include "systematics/strong_power.h"

#include <stdlib.h>
#include <string.h>

/* A block fits a CPU's cache, unless its events would be too few to fill a GPU. */
enum { BLOCK_NUMBERS = 1 << 17, FEWEST_ON_GPU = 256 };

/* What the second kernel needs and gives, for some events. */
typedef struct {
  const sk_collision *collision;
  const Integrand *integrand;
  const SecondStage *stage;
  Series series;
  const Program *program;
  int helicity_count, flow_count;
  const int *helicity_labels, *flow_tags;
  double *momenta, *alpha_s, *values, *helicities, *flows;
  double (*flow_factors)[2]; /* on each flow's share: among the leading ones, and among all */
  double *flow_chances;      /* of one event */
  bool *swapped;
  const Weigher *weigher;
  int thread;
} Choices;

static double sum_of_four(const double *shares) {
  return (shares[0] + shares[1]) + (shares[2] + shares[3]);
}

/* Draws an index with a probability in proportion to its share, and so never one whose share is
 * zero. Returns -1 if all are. Shares are summed in fours, so that few additions wait for others.
 */
static int choose_share(const double *shares, int count, double uniform) {
  double sum = 0;
  int k = 0;
  for (; k + 4 <= count; k += 4)
    sum += sum_of_four(shares + k);
  for (; k < count; k++)
    sum += shares[k];
  double left = uniform * sum;
  if (!(left > 0))
    return -1;
  for (k = 0; k + 4 < count && left > sum_of_four(shares + k); k += 4)
    left -= sum_of_four(shares + k);
  for (; k + 1 < count && left > shares[k]; k++)
    left -= shares[k];
  while (k >= 0 && !(shares[k] > 0)) /* which only rounding brings about */
    k--;
  return k;
}

/* A shower works with many colours, so flows that are suppressed by 1 / N count only where there is
 * no other, as in MadEvent. */
static int choose_flow(const Choices *block, size_t slot, double uniform) {
  const double *shares = block->flows + slot * (size_t)block->flow_count;
  int flow = -1;
  for (int pass = 0; pass < 2 && flow < 0; pass++) {
    for (int k = 0; k < block->flow_count; k++)
      block->flow_chances[k] = shares[k] * block->flow_factors[k][pass];
    flow = choose_share(block->flow_chances, block->flow_count, uniform);
  }
  return flow;
}

/* Two junctions that one line joins have become two flows without junctions, each with the full
 * weight. A pair that has stayed therefore counts twice, or else the way in which two particles
 * decay would change the flows of their production. */
static void find_flow_factors(const Choices *block) {
  for (int k = 0; k < block->flow_count; k++) {
    const double factor = 1 << program_flow_junction_pairs(block->program, k);
    block->flow_factors[k][0] = program_flow_is_leading(block->program, k) ? factor : 0;
    block->flow_factors[k][1] = factor;
  }
}

/* Gives an event the scales and flavours of the sampler's own weight. */
static const Subprocess *weigh_plainly(const Choices *block, const TrialPoint *point,
                                       KeptTrial kept) {
  const Integrand *integrand = block->integrand;
  double uniform[CHOICES], luminosity, sum;
  const BeamFactors *beams = &point->beams;
  series_uniforms(block->series, kept.trial, USE_CHOICES, uniform);
  const Subprocess *subprocess =
      trial_choose_flavours(integrand, point, beams, uniform[CHOICE_FLAVOURS], &luminosity, &sum);
  kept.event->weight *= luminosity / sum;
  kept.event->alpha_s = beams->alpha_s;
  trial_plain_scales(integrand, subprocess, beams, block->stage->strong_powers[1],
                     &kept.event->scales);
  return subprocess;
}

/* Returns whether the event's beams are swapped. A leg that is no radiated jet gets the beams'
 * energy as its merging scale, which tells a shower not to match it. */
static bool begin_event(const Choices *block, KeptTrial kept, const TrialPoint *point) {
  const Sampler *sampler = &block->integrand->sampler;
  const ClusteredTrial *clustered = kept.clustered;
  Event *event = kept.event;
  event->weight = kept.weight; /* an event is too large to clear for a few legs */
  event->leg_count = sampler->legs;
  event->resonance_count = 0;
  event->scale = sampler->shower_scale == SCALE_CLUSTERED
                     ? clustered->factorisation
                     : shower_start(sampler, sampler->legs, point->p, point->frame);
  const bool is_exact = block->stage->reweighs;
  const Subprocess *subprocess =
      is_exact ? clustered->subprocess : weigh_plainly(block, point, kept);
  if (is_exact || sampler->shower_scale == SCALE_CLUSTERED) {
    event->alpha_s = clustered->alpha_s;
    event->scales = clustered->scales;
  }
  const double boost = laboratory_rapidity(sampler, point->frame);
  for (int leg = 0; leg < sampler->legs; leg++) {
    EventLeg *own = &event->legs[leg];
    *own = (EventLeg){block->collision->model->particles[subprocess->particle[leg]].pdg,
                      .mass = sampler->mass[leg]};
    const Momentum p = to_laboratory(point->p[leg], boost, subprocess->swapped);
    memcpy(own->momentum, &p, sizeof own->momentum);
    if (leg >= 2 && block->collision->clustering.mlm)
      own->merging_scale = is_exact && clustered->jet_scale[leg] > 0 ? clustered->jet_scale[leg]
                                                                     : block->collision->sqrts;
  }
  return subprocess->swapped;
}

/* Chooses the colour flow and the resonances. Returns false if no flow has a share. */
static bool choose_colours(const Choices *block, KeptTrial kept, size_t slot,
                           const double *uniform) {
  const Model *model = block->collision->model;
  Event *event = kept.event;
  double *shares = block->flows + slot * (size_t)block->flow_count;
  const bool follows_diagram = block->collision->clustering.madevent_flows;
  const bool fits =
      follows_diagram && diagram_keep_flows(model, kept.clustered->tree, event->leg_count,
                                            block->flow_tags, shares, block->flow_count);
  const int flow = choose_flow(block, slot, uniform[CHOICE_FLOW]);
  if (flow < 0)
    return false;
  for (int leg = 0; leg < event->leg_count; leg++)
    for (int k = 0; k < 2; k++)
      event->legs[leg].tags[k] = block->flow_tags[(flow * event->leg_count + leg) * 2 + k];
  if (fits)
    diagram_list_resonances(model, kept.clustered->tree, kept.clustered->resonances,
                            uniform[CHOICE_RESONANCES], event);
  else
    resonances_choose(block->integrand->group, uniform[CHOICE_RESONANCES], event);
  return true;
}

static void swap_beams(Event *event) {
  const EventLeg leg = event->legs[1];
  event->legs[1] = event->legs[0];
  event->legs[0] = leg;
  const DensityFactors densities = event->scales.densities[1];
  event->scales.densities[1] = event->scales.densities[0];
  event->scales.densities[0] = densities;
}

static sk_status finish_event(const Choices *block, KeptTrial kept, size_t slot, sk_error *error) {
  const Integrand *integrand = block->integrand;
  double uniform[CHOICES];
  series_uniforms(block->series, kept.trial, USE_CHOICES, uniform);
  /* The helicities of an interference have shares of either sign, so none can be drawn. */
  const bool has_helicities = !process_has_squared_orders(&integrand->group->process);
  const int helicities =
      !has_helicities ? 0
                      : choose_share(block->helicities + slot * (size_t)block->helicity_count,
                                     block->helicity_count, uniform[CHOICE_HELICITIES]);
  if (helicities < 0 || !choose_colours(block, kept, slot, uniform))
    return FAIL(error, SK_ERROR_KINEMATICS,
                "an event of '%s' has no finite helicity amplitudes: it needs tighter cuts, or a "
                "wider precision",
                integrand_name(integrand));
  Event *event = kept.event;
  for (int leg = 0; leg < event->leg_count; leg++)
    event->legs[leg].helicity =
        has_helicities ? block->helicity_labels[helicities * event->leg_count + leg] : UNKNOWN_SPIN;
  if (block->swapped[slot]) {
    swap_beams(event);
    /* A lone product is at rest, with its spin along +z, and the event has been turned over. */
    if (event->leg_count == 3 && has_helicities)
      event->legs[2].helicity *= -1;
  }
  return SK_OK;
}

/* Where |M|^2 mixes powers of alpha_s, each event gets one that makes its scale variations right on
 * average. MLM's emissions have taken theirs to other scales. The job's values become the slopes.
 */
static sk_status draw_powers(sk_plan *plan, const sk_job *job, Series series, const KeptTrial *kept,
                             sk_error *error) {
  double *slopes = job->values, uniform[4];
  TRY(strong_slopes_find(plan, job, slopes, error));
  for (size_t k = 0; k < job->events; k++) {
    series_uniforms(series, kept[k].trial, USE_STRONG_POWER, uniform);
    EventScales *scales = &kept[k].event->scales;
    scales->strong_power = strong_power_draw(slopes[k], uniform[0]) - scales->emission_count;
  }
  return SK_OK;
}

static void begin_events(const Choices *block, const KeptTrial *kept, size_t count, int numbers) {
  u32 trials[MOST_REDRAWN];
  TrialPoint points[MOST_REDRAWN];
  for (size_t first = 0; first < count; first += MOST_REDRAWN) {
    const u32 some = count - first < MOST_REDRAWN ? (u32)(count - first) : MOST_REDRAWN;
    for (u32 k = 0; k < some; k++)
      trials[k] = kept[first + k].trial;
    trials_redraw(block->integrand, block->series, trials, some,
                  (Paged){block->momenta + first * (size_t)numbers, numbers, 1, 8}, points);
    for (size_t k = first; k < first + some; k++) {
      block->swapped[k] = begin_event(block, kept[k], &points[k - first]);
      block->alpha_s[k] = kept[k].event->alpha_s;
    }
  }
}

static sk_status complete_block(const Choices *block, sk_plan *plan, const KeptTrial *kept,
                                size_t count, sk_error *error) {
  begin_events(block, kept, count, kernel_momentum_numbers(&plan->kernel));
  const sk_job job = {.size = sizeof job,
                      .events = count,
                      .momenta = block->momenta,
                      .alpha_s = block->alpha_s[0] > 0 ? block->alpha_s : NULL,
                      .values = block->values,
                      .helicities = block->helicities,
                      .colour_flows = block->flows};
  TRY(weigher_evaluate(block->weigher, block->thread, plan, job, error));
  for (size_t k = 0; k < count; k++)
    TRY(finish_event(block, kept[k], k, error));
  const int *powers = block->stage->strong_powers;
  if (block->collision->weights.systematics && powers[0] != powers[1])
    return draw_powers(plan, &job, block->series, kept, error);
  return SK_OK;
}

static sk_status complete_all(const Integrator *integrator, int thread, Series series,
                              const KeptTrial *kept, size_t count, sk_error *error) {
  sk_plan *plan = weigher_plan(&integrator->weigher, thread, (int)series.group);
  BreakdownKernel *breakdown;
  TRY(plan_breakdown(plan, &breakdown, error));
  Choices block = {integrator->collision,
                   &integrator->integrands[series.group],
                   &integrator->stages[series.group],
                   series,
                   .program = breakdown->kernel.program,
                   .weigher = &integrator->weigher,
                   .thread = thread};
  block.helicity_count = program_info(block.program)->helicities;
  block.helicity_labels = breakdown->helicities;
  block.flow_count = program_info(block.program)->colour_structures;
  block.flow_tags = (const int *)breakdown->tags;
  const size_t numbers = (size_t)kernel_momentum_numbers(&plan->kernel);
  const size_t width = numbers + 3 + (size_t)block.helicity_count + (size_t)block.flow_count;
  const size_t fewest = breakdown->kernel.request.machine.kind == MACHINE_GPU ? FEWEST_ON_GPU : 1;
  const size_t most = BLOCK_NUMBERS / width + 1 > fewest ? BLOCK_NUMBERS / width + 1 : fewest,
               room = count < most ? count : most;
  const size_t flows = (size_t)block.flow_count;
  void *memory;
  TRY(block.weigher->kind->lend(block.weigher, thread, (room * width + 3 * flows) * sizeof(double),
                                &memory, error));
  block.flow_chances = memory;
  block.flow_factors = (double(*)[2])(block.flow_chances + flows);
  find_flow_factors(&block);
  block.momenta = block.flow_chances + 3 * flows;
  block.alpha_s = block.momenta + room * numbers;
  block.values = block.alpha_s + room;
  block.helicities = block.values + room;
  block.flows = block.helicities + room * (size_t)block.helicity_count;
  block.swapped = (bool *)(block.flows + room * (size_t)block.flow_count);
  for (size_t done = 0; done < count; done += room)
    TRY(complete_block(&block, plan, kept + done, count - done < room ? count - done : room,
                       error));
  return SK_OK;
}

/* For events that need a history or a diagram, although their weights did not. */
static sk_status cluster_and_complete(const Integrator *integrator, int thread, Series series,
                                      const KeptTrial *kept, size_t count, sk_error *error) {
  ClusteredTrial *clustered = malloc(count * sizeof *clustered);
  KeptTrial *copies = malloc(count * sizeof *copies);
  sk_status status = clustered && copies ? SK_OK : FAIL(error, SK_ERROR_MEMORY, "out of memory");
  for (size_t k = 0; k < count && clustered && copies; k++) {
    clustered[k].trial = kept[k].trial;
    copies[k] = (KeptTrial){kept[k].trial, kept[k].weight, kept[k].event, &clustered[k]};
  }
  for (size_t done = 0; done < count && status == SK_OK; done += MOST_CLUSTERED)
    status =
        trials_cluster(integrator, thread, series, true, clustered + done,
                       count - done < MOST_CLUSTERED ? (int)(count - done) : MOST_CLUSTERED, error);
  if (status == SK_OK && copies)
    status = complete_all(integrator, thread, series, copies, count, error);
  free(clustered);
  free(copies);
  return status;
}

sk_status events_complete(const Integrator *integrator, int thread, Series series,
                          const KeptTrial *kept, size_t count, sk_error *error) {
  if (count == 0)
    return SK_OK;
  const SecondStage *stage = &integrator->stages[series.group];
  const bool has_all = !stage->diagrams ||
                       (stage->reweighs && (stage->draws_for_history || !stage->draws_for_event));
  return (has_all ? complete_all : cluster_and_complete)(integrator, thread, series, kept, count,
                                                         error);
}
