#include "sigmakin/plan.h"

#include "helas/helicity.h"
#include "sigmakin/closing.h"
#include "sigmakin/cuts.h"
#include "sigmakin/mirror.h"
#include "sigmakin/relations.h"
#include "support/bits.h"

#include <string.h>

/* The terms of one colour structure's coefficient. */
typedef struct {
  Flow flow;
  signed char order[MAX_LEGS];
  Terms terms;
  bool leading;
} Coefficient;

typedef ARRAY(Coefficient) Coefficients;

ParameterId plan_nonzero(const Plan *plan, ParameterId parameter) {
  const bool may_vanish = parameter != PARAMETER_NONE && parameter < PARAMETER_INPUTS;
  return may_vanish && has_bit(plan->request->zero_parameters, parameter) ? PARAMETER_NONE
                                                                          : parameter;
}

static ExternalKind external_kind(const Plan *plan, int leg) {
  const Particle *particle = &particles[plan->request->process.particle[leg]];
  const bool massive = plan_nonzero(plan, particle->mass) != PARAMETER_NONE;
  if (particle->spin == SPIN_SCALAR)
    return EXTERNAL_SCALAR;
  if (particle->spin == SPIN_VECTOR && massive)
    return EXTERNAL_MASSIVE_VECTOR;
  if (particle->spin == SPIN_VECTOR)
    return has_bit(plan->request->gauge_legs, leg) ? EXTERNAL_PURE_GAUGE : EXTERNAL_MASSLESS_VECTOR;
  if (!massive)
    return EXTERNAL_MASSLESS_FERMION;
  return particle->spin == SPIN_COLUMN ? EXTERNAL_MASSIVE_FERMION : EXTERNAL_MASSIVE_ANTIFERMION;
}

External plan_external(const Plan *plan, Graph *graph, ExternalKind kind, Spin spin, bool outgoing,
                       int state, const Value momentum[4], Value mass) {
  return plan->request->details ? helicity_wave(graph, kind, spin, outgoing, state, momentum, mass)
                                : external_wave(graph, kind, spin, state, momentum, mass);
}

int current_reals(const Plan *plan, const Current *current) {
  const bool complex = (current->key.legs & plan->fermions) != 0;
  return (complex ? 2 : 1) * (current->key.spin == SPIN_SCALAR ? 1 : 4);
}

ColouredLegs plan_coloured_legs(const Plan *plan) {
  unsigned of_spin[SPIN_ROW + 1] = {0};
  for (int leg = 0; leg < plan->leg_count; leg++) {
    const Particle *particle = &particles[plan->legs[leg].particle];
    of_spin[particle->spin] |= (unsigned)(particle->colours > 1) << leg;
  }
  return (ColouredLegs){of_spin[SPIN_VECTOR], of_spin[SPIN_ROW], of_spin[SPIN_COLUMN]};
}

/* The incoming legs' states and colours, and the symmetry factor. */
static int averaging_divisor(const Plan *plan) {
  const Process *process = &plan->request->process;
  int divisor = process->symmetry;
  for (int leg = 0; leg < process->incoming; leg++)
    divisor *= plan->legs[leg].states * particles[process->particle[leg]].colours;
  return divisor;
}

/* Of the structures that the colour sum needs, or with `kept` false, of the others. */
static Coefficients find_coefficients(Plan *plan, Junctions junctions, bool kept) {
  const ColouredLegs legs = plan_coloured_legs(plan);
  Coefficients found = {0};
  for (int first = 0, end = 0; first < junctions.count; first = end) {
    end = junctions_run_end(junctions, first);
    const Flow *flow = &junctions.at[first].channel.flow;
    if (basis_keeps(legs, flow) != kept)
      continue;
    if (!found.count || memcmp(&found.at[found.count - 1].flow, flow, sizeof *flow) != 0)
      PUSH(plan->arena, found, (Coefficient){.flow = *flow});
    Coefficient *coefficient = &found.at[found.count - 1];
    coefficient->leading |= !junctions_are_subleading(junctions, first, end);
    flow_order(flow, (1U << plan->leg_count) - 1, coefficient->order);
    closing_add_terms(plan, junctions.at + first, end - first, coefficient->order,
                      &coefficient->terms);
  }
  return found;
}

/* The couplings of a term with the fewest strong ones, so that other terms have more, not fewer.
 * Fractions go to the colour matrix, where their squares cannot overflow. */
static Factor common_couplings(Coefficients coefficients) {
  const Factor *weakest = NULL;
  for (int k = 0; k < coefficients.count; k++)
    for (int t = 0; t < coefficients.at[k].terms.count; t++) {
      const Factor *factor = &coefficients.at[k].terms.at[t].factor;
      if (!weakest || factor->power[PARAMETER_GS] < weakest->power[PARAMETER_GS])
        weakest = factor;
    }
  Factor common = factor_fraction(1, 1);
  if (weakest)
    memcpy(common.power, weakest->power, sizeof common.power);
  return factor_dimensionless(common);
}

static int amplitude_number(Plan *plan, int current) {
  for (int k = 0; k < plan->amplitudes.count; k++)
    if (plan->amplitudes.at[k] == current)
      return k;
  PUSH(plan->arena, plan->amplitudes, current);
  return plan->amplitudes.count - 1;
}

static void add_amplitudes(Plan *plan, Coefficients coefficients, Factor common) {
  const unsigned all = (1U << plan->leg_count) - 1;
  const CurrentKey key = {CURRENT_AMPLITUDE, SPIN_SCALAR,    all,
                          PARAMETER_NONE,    PARAMETER_NONE, GAUGE_USUAL};
  for (int k = 0; k < coefficients.count; k++) {
    const Coefficient *coefficient = &coefficients.at[k];
    const Multiple amplitude =
        current_sum(plan, key, coefficient->order, coefficient->terms, &common);
    if (amplitude.current != NO_CURRENT)
      PUSH(plan->arena, plan->flows,
           (BasisFlow){coefficient->flow, amplitude_number(plan, amplitude.current),
                       factor_divide(amplitude.factor, common), coefficient->leading});
  }
}

static Plan *plan_of_legs(Arena *arena, const Request *request) {
  const Process *process = &request->process;
  Plan *plan = NEW(arena, Plan, 1);
  *plan =
      (Plan){.arena = arena, .request = request, .leg_count = process->legs, .mirror_leg = NO_LEG};
  for (int leg = 0; leg < plan->leg_count; leg++) {
    const int typed = process->particle[leg];
    const int particle = leg < process->incoming ? typed : particles[typed].antiparticle;
    const ExternalKind kind = external_kind(plan, leg);
    plan->legs[leg] = (Leg){particle, kind, external_states(kind)};
    plan->fermions |= (unsigned)spin_is_fermion(particles[particle].spin) << leg;
  }
  return plan;
}

static Plan *build_plan(Arena *arena, const Request *request, int cut, bool late_widths) {
  Plan *plan = plan_of_legs(arena, request);
  plan->late_widths = late_widths;
  int weight[MAX_LEGS];
  cut_weights(&request->process, cut, weight);
  const Junctions junctions = recursion_run(plan, weight);
  const Coefficients coefficients = find_coefficients(plan, junctions, true);
  const Factor common = common_couplings(coefficients);
  add_amplitudes(plan, coefficients, common);
  if (!plan->flows.count)
    return plan;
  const ColourBasis basis = {plan_coloured_legs(plan), plan->flows, plan->amplitudes.count};
  plan->colour = colour_blocks(arena, &basis);
  plan->normalisation = factor_scale(factor_multiply(common, common), 1, averaging_divisor(plan));
  if (request->details) /* every colour flow needs its weight */
    add_amplitudes(plan, find_coefficients(plan, junctions, false), common);
  relations_apply(plan);
  plan->mirror_leg = mirror_find_leg(plan);
  if (plan->mirror_leg != NO_LEG)
    plan->normalisation = factor_scale(plan->normalisation, 2, 1);
  return plan;
}

Plan *plan_for_cut(Arena *arena, const Request *request, int cut) {
  Plan *plan = build_plan(arena, request, cut, cut_has_late_widths(&request->process, cut));
  return plan->late_widths && plan->mirror_leg == NO_LEG ? build_plan(arena, request, cut, false)
                                                         : plan;
}
