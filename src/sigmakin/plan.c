#include "sigmakin/plan.h"

#include "sigmakin/closing.h"
#include "support/bits.h"

#include <string.h>

static int incoming_particle(const Process *process, int leg) {
  const int particle = process->particle[leg];
  return leg < process->incoming ? particle : particles[particle].antiparticle;
}

static unsigned legs_with_spin(const Process *process, Spin spin) {
  unsigned legs = 0;
  for (int leg = 0; leg < process->legs; leg++)
    legs |= (unsigned)(particles[incoming_particle(process, leg)].spin == spin) << leg;
  return legs;
}

ParameterId plan_nonzero(const Plan *plan, ParameterId parameter) {
  const bool zero =
      parameter == PARAMETER_NONE ||
      (parameter < PARAMETER_INPUTS && has_bit(plan->request->zero_parameters, parameter));
  return zero ? PARAMETER_NONE : parameter;
}

/* Cut 0 has equal weights, which close trees at their centre. Each other cut makes a row and a
 * column leg of one family so heavy that trees close on the path between them. Returns the count.
 */
static int cut_weights(const Process *process, int wanted, int *weight) {
  const unsigned rows = legs_with_spin(process, SPIN_ROW);
  const unsigned columns = legs_with_spin(process, SPIN_COLUMN);
  const int legs = process->legs;
  for (int leg = 0; leg < legs; leg++)
    weight[leg] = 1;
  int raised = rows ? lowest_bit(rows) : 0; /* makes the total odd */
  int cuts = 1;
  for (int row = 0; row < legs; row++)
    for (int column = 0; column < legs && has_bit(rows, row); column++)
      if (has_bit(columns, column) &&
          particles[process->particle[row]].family == particles[process->particle[column]].family &&
          cuts++ == wanted) {
        weight[row] = weight[column] = legs;
        raised = row;
      }
  weight[raised] += legs % 2 == 0;
  return cuts;
}

int plan_cut_count(const Request *request) {
  int weight[MAX_LEGS] = {0};
  return cut_weights(&request->process, 0, weight);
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

static ColouredLegs coloured_legs(const Plan *plan) {
  unsigned of_spin[SPIN_ROW + 1] = {0};
  for (int leg = 0; leg < plan->leg_count; leg++) {
    const Particle *particle = &particles[plan->legs[leg].particle];
    of_spin[particle->spin] |= (unsigned)(particle->colours > 1) << leg;
  }
  return (ColouredLegs){of_spin[SPIN_VECTOR], of_spin[SPIN_ROW], of_spin[SPIN_COLUMN]};
}

/* The incoming legs' states and colours, times n! for each n identical outgoing legs. */
static int averaging_divisor(const Plan *plan) {
  const Process *process = &plan->request->process;
  int divisor = 1;
  for (int leg = 0; leg < process->incoming; leg++)
    divisor *= plan->legs[leg].states * particles[process->particle[leg]].colours;
  for (int leg = process->incoming; leg < process->legs; leg++) {
    int copies = 0;
    for (int other = process->incoming; other <= leg; other++)
      copies += process->particle[other] == process->particle[leg];
    divisor *= copies;
  }
  return divisor;
}

static int amplitude_number(Plan *plan, int current) {
  for (int k = 0; k < plan->amplitudes.count; k++)
    if (plan->amplitudes.at[k] == current)
      return k;
  PUSH(plan->arena, plan->amplitudes, current);
  return plan->amplitudes.count - 1;
}

static void add_amplitudes(Plan *plan, Junctions junctions) {
  const unsigned all = (1U << plan->leg_count) - 1;
  const CurrentKey key = {CURRENT_AMPLITUDE, SPIN_SCALAR, all, PARAMETER_NONE, PARAMETER_NONE};
  ColourBasis basis = {.legs = coloured_legs(plan)};
  /* MadGraph's default: the lowest QCD + 2 QED, which at tree level is the most strong couplings.
   */
  const int strong_order = (int)junctions.at[junctions.count - 1].channel.strong_order;
  Factor common = {0};
  for (int first = 0, end = 0; first < junctions.count; first = end) {
    end = junctions_run_end(junctions, first);
    const Channel *channel = &junctions.at[first].channel;
    if (channel->strong_order != strong_order || !basis_keeps(basis.legs, &channel->flow))
      continue;
    signed char order[MAX_LEGS] = {0};
    flow_order(&channel->flow, all, order);
    const Terms terms = closing_terms(plan, junctions.at + first, end - first, order);
    const Multiple amplitude =
        current_sum(plan, key, order, terms, basis.flows.count ? &common : NULL);
    if (amplitude.current == NO_CURRENT)
      continue;
    if (!basis.flows.count)
      common = amplitude.factor;
    const Factor ratio = factor_divide(amplitude.factor, common);
    PUSH(plan->arena, basis.flows,
         (BasisFlow){channel->flow, amplitude_number(plan, amplitude.current),
                     factor_fraction_value(&ratio)});
  }
  if (!basis.flows.count)
    return;
  basis.amplitudes = plan->amplitudes.count;
  plan->colour_structures = basis.flows.count;
  plan->colour = colour_blocks(plan->arena, &basis);
  plan->normalisation = factor_scale(factor_multiply(common, common), 1, averaging_divisor(plan));
}

Plan *plan_for_cut(Arena *arena, const Request *request, int cut) {
  Plan *plan = NEW(arena, Plan, 1);
  *plan = (Plan){.arena = arena, .request = request, .leg_count = request->process.legs};
  for (int leg = 0; leg < plan->leg_count; leg++) {
    const ExternalKind kind = external_kind(plan, leg);
    plan->legs[leg] = (Leg){incoming_particle(&request->process, leg), kind, external_states(kind)};
    plan->fermions |= (unsigned)spin_is_fermion(particles[plan->legs[leg].particle].spin) << leg;
  }
  int weight[MAX_LEGS] = {0};
  cut_weights(&request->process, cut, weight);
  const Junctions junctions = recursion_run(plan, weight);
  if (junctions.count)
    add_amplitudes(plan, junctions);
  return plan;
}
