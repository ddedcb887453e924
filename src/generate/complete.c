#include "generate/complete.h"

#include "collision/resonances.h"
#include "phasespace/backends/host_sampler.h"
#include "plan/evaluate.h"
#include "systematics/strong_power.h"

#include <stdlib.h>

enum { BLOCK_NUMBERS = 1 << 17 };
enum { CHOICE_FLAVOURS, CHOICE_HELICITIES, CHOICE_FLOW, CHOICE_RESONANCES, CHOICES };

/* What the second kernel needs and gives, for some events. */
typedef struct {
  const Program *program;
  int helicity_count, flow_count;
  const int *helicity_labels, *flow_tags;
  double *momenta, *alpha_s, *values, *helicities, *flows;
  bool *swapped;
} Choices;

static double term_value(const Integrand *integrand, const BeamFactors *beams, double swapped,
                         int subprocess) {
  const LuminosityTerm term = integrand->terms[subprocess];
  return term.swapped == swapped
             ? term.weight * beams->xf[0][term.parton[0]] * beams->xf[1][term.parton[1]]
             : 0;
}

/* Where parton densities differ in sign, the weight makes up for choosing by their size. */
static const Subprocess *choose_flavours(const Integrand *integrand, const BeamFactors *beams,
                                         double swapped, double uniform, double *weight) {
  const int count = integrand->group->subprocesses.count;
  double sum = 0, sizes = 0;
  for (int k = 0; k < count; k++) {
    sum += term_value(integrand, beams, swapped, k);
    sizes += fabs(term_value(integrand, beams, swapped, k));
  }
  int chosen = 0;
  double left = uniform * sizes;
  for (int k = 0; k < count && left > 0; k++) {
    const double size = fabs(term_value(integrand, beams, swapped, k));
    chosen = size > 0 ? k : chosen;
    left -= size;
  }
  *weight *= copysign(sizes, term_value(integrand, beams, swapped, chosen)) / sum;
  return &integrand->group->subprocesses.at[chosen];
}

/* Draws an index with a probability in proportion to its share, and so never one whose share is
 * zero. Returns -1 if all are. */
static int choose_share(const double *shares, int count, double uniform) {
  double left = 0;
  for (int k = 0; k < count; k++)
    left += uniform * shares[k];
  int chosen = -1;
  for (int k = 0; k < count && left > 0; k++) {
    chosen = shares[k] > 0 ? k : chosen;
    left -= shares[k];
  }
  return chosen;
}

/* A shower works with many colours, so flows that are suppressed by 1 / N count only where there is
 * no other, as in MadEvent.
 *
 * Two junctions that one line joins have become two flows without junctions, each with the full
 * weight. A pair that has stayed therefore counts twice, or else the way in which two particles
 * decay would change the flows of their production. */
static int choose_flow(const Choices *block, size_t slot, double uniform) {
  double *shares = block->flows + slot * (size_t)block->flow_count;
  for (int k = 0; k < block->flow_count; k++)
    shares[k] *= 1 << program_flow_junction_pairs(block->program, k);
  const int any = choose_share(shares, block->flow_count, uniform);
  for (int k = 0; k < block->flow_count; k++)
    if (!program_flow_is_leading(block->program, k))
      shares[k] = 0;
  const int leading = choose_share(shares, block->flow_count, uniform);
  return leading < 0 ? any : leading;
}

/* Light-cone components keep a beam's parton on its axis and its shell. With swapped beams, the
 * event is turned about the x axis, which changes no helicity. */
static void to_laboratory(Momentum p, double boost, bool swapped, double *momentum) {
  const double factor = exponential(boost), turn = swapped ? -1 : 1;
  const double plus = (p.e + p.z) * factor, minus = (p.e - p.z) / factor;
  momentum[0] = 0.5 * (plus + minus);
  momentum[1] = p.x;
  momentum[2] = 0 + turn * p.y;
  momentum[3] = turn * 0.5 * (plus - minus);
}

/* The event's legs must still be in the group's order. */
static void record_scales(const Sampler *sampler, const BeamFactors *beams, bool swapped,
                          Event *event) {
  event->scales.renormalisation = beams->scales.renormalisation;
  for (int leg = 0; leg < 2; leg++)
    if (sampler->partons[leg].pdg[0])
      event->scales.densities[leg ^ swapped] = (DensityFactors){
          1, {event->legs[leg].pdg}, {beams->x[leg]}, {beams->scales.factorisation[leg]}};
}

/* The job's values become the slopes. */
static sk_status record_powers(sk_plan *plan, const sk_job *job, Series series,
                               const KeptTrial *kept, sk_error *error) {
  double *slopes = job->values, uniform[4];
  TRY(strong_slopes_find(plan, job, slopes, error));
  for (size_t k = 0; k < job->events; k++) {
    series_uniforms(series, kept[k].trial, USE_STRONG_POWER, uniform);
    kept[k].event->scales.strong_power = strong_power_draw(slopes[k], uniform[0]);
  }
  return SK_OK;
}

/* Draws the trial again from its number, which gives the very same momenta. Returns whether its
 * beams are swapped. */
static bool begin_event(const Integrand *integrand, Series series, KeptTrial kept,
                        Paged for_kernel) {
  const Sampler *sampler = &integrand->sampler;
  Momentum p[MAX_LEGS] = {{0}};
  double frame[FRAME_NUMBERS], uniform[CHOICES];
  BeamFactors beams;
  const HostSampler *host = sampler->double_double ? &host_sampler_wide_64 : &host_sampler_64;
  const Points point = {for_kernel, {frame, FRAME_NUMBERS, 1, 8}};
  host->draw(integrand_tables(integrand), series, kept.trial, 1, point, &(u32){0});
  load_point(point, 0, sampler->legs, p, frame);
  if (sampler->poles.body_count)
    host->prepare(&sampler->poles, sampler->mass, for_kernel, 1, &(double){0});
  beam_factors(integrand_tables(integrand), sampler->legs, p, frame, &beams);
  series_uniforms(series, kept.trial, USE_CHOICES, uniform);
  Event *event = kept.event;
  const double scale = shower_start(sampler, sampler->legs, p, frame);
  *event = (Event){kept.weight, scale, beams.alpha_s, .leg_count = sampler->legs};
  const Subprocess *subprocess = choose_flavours(integrand, &beams, frame[FRAME_SWAPPED],
                                                 uniform[CHOICE_FLAVOURS], &event->weight);
  const double boost = frame[FRAME_RAPIDITY] + by_swap(sampler->boost, frame[FRAME_SWAPPED]);
  for (int leg = 0; leg < sampler->legs; leg++) {
    event->legs[leg].pdg =
        integrand->group->process.model->particles[subprocess->particle[leg]].pdg;
    event->legs[leg].mass = sampler->mass[leg];
    to_laboratory(p[leg], boost, subprocess->swapped, event->legs[leg].momentum);
  }
  if (integrand->records_scales)
    record_scales(sampler, &beams, subprocess->swapped, event);
  return subprocess->swapped;
}

static sk_status finish_event(const Integrand *integrand, Series series, KeptTrial kept,
                              const Choices *block, size_t slot, sk_error *error) {
  double uniform[CHOICES];
  series_uniforms(series, kept.trial, USE_CHOICES, uniform);
  /* The helicities of an interference have shares of either sign, so none can be drawn. */
  const bool has_helicities = !process_has_squared_orders(&integrand->group->process);
  const int helicities =
      !has_helicities ? 0
                      : choose_share(block->helicities + slot * (size_t)block->helicity_count,
                                     block->helicity_count, uniform[CHOICE_HELICITIES]);
  const int flow = choose_flow(block, slot, uniform[CHOICE_FLOW]);
  if (helicities < 0 || flow < 0)
    return FAIL(error, SK_ERROR_KINEMATICS,
                "an event of '%s' has no finite helicity amplitudes: it needs tighter cuts, or a "
                "wider precision",
                integrand_name(integrand));
  Event *event = kept.event;
  for (int leg = 0; leg < event->leg_count; leg++) {
    event->legs[leg].helicity =
        has_helicities ? block->helicity_labels[helicities * event->leg_count + leg] : UNKNOWN_SPIN;
    for (int k = 0; k < 2; k++)
      event->legs[leg].tags[k] = block->flow_tags[(flow * event->leg_count + leg) * 2 + k];
  }
  resonances_choose(integrand->group, uniform[CHOICE_RESONANCES], event);
  if (block->swapped[slot]) {
    const EventLeg first = event->legs[1];
    event->legs[1] = event->legs[0];
    event->legs[0] = first;
    /* A lone product is at rest, with its spin along +z, and the event has been turned over. */
    if (event->leg_count == 3 && has_helicities)
      event->legs[2].helicity *= -1;
  }
  return SK_OK;
}

static sk_status complete_block(const Integrand *integrand, sk_plan *plan, Series series,
                                const KeptTrial *kept, size_t count, const Choices *block,
                                sk_error *error) {
  for (size_t k = 0; k < count; k++) {
    const int numbers = kernel_momentum_numbers(&plan->kernel);
    const Paged momenta = {block->momenta + k * (size_t)numbers, numbers, 1, 8};
    block->swapped[k] = begin_event(integrand, series, kept[k], momenta);
    block->alpha_s[k] = kept[k].event->alpha_s;
  }
  const sk_job job = {.size = sizeof job,
                      .events = count,
                      .momenta = block->momenta,
                      .alpha_s = block->alpha_s[0] > 0 ? block->alpha_s : NULL,
                      .values = block->values,
                      .helicities = block->helicities,
                      .colour_flows = block->flows};
  TRY(plan_evaluate(plan, &job, error));
  for (size_t k = 0; k < count; k++)
    TRY(finish_event(integrand, series, kept[k], block, k, error));
  return integrand->records_scales ? record_powers(plan, &job, series, kept, error) : SK_OK;
}

sk_status events_complete(const Integrand *integrand, sk_plan *plan, Series series,
                          const KeptTrial *kept, size_t count, sk_error *error) {
  if (count == 0)
    return SK_OK;
  BreakdownKernel *breakdown;
  TRY(plan_breakdown(plan, &breakdown, error));
  Choices block = {.program = breakdown->kernel.program};
  block.helicity_count = program_info(block.program)->helicities;
  block.helicity_labels = breakdown->helicities;
  block.flow_count = program_info(block.program)->colour_structures;
  block.flow_tags = (const int *)breakdown->tags;
  const size_t numbers = (size_t)kernel_momentum_numbers(&plan->kernel);
  const size_t width = numbers + 3 + (size_t)block.helicity_count + (size_t)block.flow_count;
  const size_t most = BLOCK_NUMBERS / width + 1, room = count < most ? count : most;
  block.momenta = malloc(room * width * sizeof(double));
  if (!block.momenta)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  block.alpha_s = block.momenta + room * numbers;
  block.values = block.alpha_s + room;
  block.helicities = block.values + room;
  block.flows = block.helicities + room * (size_t)block.helicity_count;
  block.swapped = (bool *)(block.flows + room * (size_t)block.flow_count);
  sk_status status = SK_OK;
  for (size_t done = 0; done < count && status == SK_OK; done += room)
    status = complete_block(integrand, plan, series, kept + done,
                            count - done < room ? count - done : room, &block, error);
  free(block.momenta);
  return status;
}
