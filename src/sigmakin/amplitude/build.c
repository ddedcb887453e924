#include "sigmakin/amplitude/build.h"

#include "sigmakin/amplitude/closing.h"
#include "sigmakin/amplitude/columns.h"
#include "sigmakin/amplitude/common_operands.h"
#include "sigmakin/amplitude/mirror.h"
#include "sigmakin/amplitude/relations.h"
#include "sigmakin/amplitude/roots.h"
#include "support/bits.h"

#include <string.h>

/* The coefficient of one colour flow, as the terms that will become its partial amplitude. */
typedef struct {
  Flow flow;
  signed char order[MAX_LEGS];
  Terms terms;
  bool leading;
  int group; /* as in a BasisFlow; for a single diagram, the place of its first contribution */
} Coefficient;

typedef ARRAY(Coefficient) Coefficients;

static ExternalKind external_kind(const Dag *dag, int leg) {
  const Process *process = &dag->request->process;
  const Particle *particle = process_particle(process, leg);
  const bool massive = dag_nonzero(dag, particle->mass) != PARAMETER_NONE;
  if (particle->spin == SPIN_SCALAR)
    return EXTERNAL_SCALAR;
  if (particle->spin == SPIN_TWO)
    return massive ? EXTERNAL_MASSIVE_SPIN_TWO : EXTERNAL_MASSLESS_SPIN_TWO;
  if (particle->spin == SPIN_VECTOR && massive)
    return EXTERNAL_MASSIVE_VECTOR;
  if (particle->spin == SPIN_VECTOR)
    return has_bit(dag->request->gauge_legs, leg) ? EXTERNAL_PURE_GAUGE : EXTERNAL_MASSLESS_VECTOR;
  if (!massive)
    return EXTERNAL_MASSLESS_FERMION;
  /* An outgoing Majorana fermion is a column, as an outgoing antifermion is. */
  const bool is_column =
      dag->model->particles[process_crossed_particle(process, leg)].spin == SPIN_COLUMN;
  return is_column == (leg < process->incoming) ? EXTERNAL_MASSIVE_FERMION
                                                : EXTERNAL_MASSIVE_ANTIFERMION;
}

/* Returns what the sum over spins and colours is divided by: the number of the incoming legs'
 * states and colours, times the symmetry factor of identical particles. */
static int averaging_divisor(const Dag *dag) {
  const Process *process = &dag->request->process;
  int divisor = process->symmetry;
  for (int leg = 0; leg < process->incoming; leg++) {
    const unsigned helicities = process->helicities[leg];
    divisor *= (helicities ? bit_count(helicities) : dag->legs[leg].states) *
               process_particle(process, leg)->colours;
  }
  return divisor;
}

static int group_of(Dag *dag, Orders orders) {
  for (int k = 0; k < dag->groups.count; k++)
    if (orders_equal(dag->groups.at[k], orders))
      return k;
  PUSH(dag->arena, dag->groups, orders);
  return dag->groups.count - 1;
}

/* Contributions are sorted by their flows, so only the last coefficients can have this one. */
static Coefficient *coefficient_of(Arena *arena, Coefficients *found, const Flow *flow, int group) {
  for (int k = found->count - 1; k >= 0 && !memcmp(&found->at[k].flow, flow, sizeof *flow); k--)
    if (found->at[k].group == group)
      return &found->at[k];
  PUSH(arena, *found, (Coefficient){.flow = *flow, .group = group});
  return &found->at[found->count - 1];
}

/* Groups the closing contributions by colour flow. With `kept` it takes the flows of the colour
 * basis, and otherwise those that basis_keeps rejects. */
static Coefficients find_coefficients(Dag *dag, Contributions contributions, bool kept) {
  const ColouredLegs legs = dag_coloured_legs(dag);
  Coefficients found = {0};
  for (int first = 0, end = 0; first < contributions.count; first = end) {
    end = contributions_group_end(contributions, first);
    const Flow *flow = &contributions.at[first].numbers.flow;
    if (basis_keeps(legs, flow) != kept)
      continue;
    Coefficient *coefficient = coefficient_of(
        dag->arena, &found, flow, group_of(dag, contributions.at[first].numbers.orders));
    coefficient->leading |= !contributions_are_subleading(contributions, first, end);
    flow_order(flow, (1U << dag->leg_count) - 1, coefficient->order);
    closing_add_terms(dag, contributions.at + first, end - first, coefficient->order,
                      &coefficient->terms);
  }
  return found;
}

/* Returns the couplings that are taken out of all amplitudes and put in the normalisation. They are
 * those of a term with the lowest power of g_s, so that no term is left with a negative one.
 * Numerical fractions are not taken out, since their squares could overflow a Factor. They go to
 * the colour matrix, which is in long double. */
static Factor common_couplings(const Model *model, Coefficients coefficients) {
  const Factor *weakest = NULL;
  for (int k = 0; k < coefficients.count; k++)
    for (int t = 0; t < coefficients.at[k].terms.count; t++) {
      const Factor *factor = &coefficients.at[k].terms.at[t].factor;
      if (!weakest || model_strong_power(model, factor) < model_strong_power(model, weakest))
        weakest = factor;
    }
  Factor common = factor_fraction(1, 1);
  if (weakest)
    common = model_dimensionless(model, factor_with_powers_of(common, weakest));
  for (int k = 0; k < coefficients.count; k++)
    for (int t = 0; t < coefficients.at[k].terms.count; t++)
      common =
          factor_with_common_powers(common, &coefficients.at[k].terms.at[t].factor, FIRST_COUPLING);
  return common;
}

/* Whether the colour factor of every diagram is one tree of structure constants. That fails, for
 * example, if a Higgs boson joins two pairs of gluons. */
static bool has_colour_chains(const Dag *dag, const Trees *trees) {
  const ColouredLegs legs = dag_coloured_legs(dag);
  bool chains = bit_count(legs.gluons) >= 3 && !legs.rows && !legs.columns;
  for (int k = 0; k < trees->forks.count && chains; k++) {
    const Fork *fork = &trees->forks.at[k];
    bool is_coloured = false;
    for (int field = 0; field < fork->fields; field++) {
      const bool singlet = dag->model->particles[fork->particle[field]].colours == 1;
      const unsigned behind = legs.gluons & fork->legs[field];
      chains &= !singlet || !behind || behind == legs.gluons;
      is_coloured |= !singlet;
    }
    for (int t = 0; t < fork->interaction->terms.count && is_coloured; t++) {
      const ColourKind kind = fork->interaction->terms.at[t]->colour.kind;
      chains &= kind == COLOUR_CHAIN || kind == COLOUR_OCTET_PAIR;
    }
  }
  return chains;
}

static int amplitude_number(Dag *dag, int current) {
  for (int k = 0; k < dag->amplitudes.count; k++)
    if (dag->amplitudes.at[k] == current)
      return k;
  PUSH(dag->arena, dag->amplitudes, current);
  return dag->amplitudes.count - 1;
}

static void add_amplitudes(Dag *dag, Coefficients coefficients, Factor common) {
  const unsigned all = (1U << dag->leg_count) - 1;
  const CurrentKey key = massless_key(CURRENT_AMPLITUDE, SPIN_SCALAR, all);
  for (int k = 0; k < coefficients.count; k++) {
    const Coefficient *coefficient = &coefficients.at[k];
    const WeightedCurrent amplitude =
        current_sum(dag, key, coefficient->order, coefficient->terms, &common);
    if (amplitude.current != NO_CURRENT)
      PUSH(dag->arena, dag->flows,
           (BasisFlow){coefficient->flow, amplitude_number(dag, amplitude.current),
                       factor_divide(amplitude.factor, common), coefficient->leading,
                       coefficient->group});
  }
}

static const ColourBlock *factor_colour_sum(const Dag *dag) {
  const ColourBasis basis = {dag_coloured_legs(dag), dag->flows, dag->amplitudes.count};
  const Stage *core = &dag->request->process.stages[CORE_STAGE];
  const int groups = dag->groups.count;
  if (!core->squared_slots)
    return colour_blocks(dag->arena, &basis);
  bool *interferes = NEW(dag->arena, bool, groups *groups);
  for (int k = 0; k < groups * groups; k++)
    interferes[k] =
        stage_allows_product(core, dag->groups.at[k / groups], dag->groups.at[k % groups]);
  return colour_interference(dag->arena, &basis, groups, interferes);
}

static Dag *dag_of_legs(Arena *arena, const Request *request) {
  const Process *process = &request->process;
  Dag *dag = NEW(arena, Dag, 1);
  *dag = (Dag){.arena = arena,
               .scratch = arena_nest(arena),
               .request = request,
               .model = process->model,
               .leg_count = process->legs,
               .mirror_leg = NO_LEG,
               .most_fields = MAX_FIELDS};
  for (int leg = 0; leg < dag->leg_count; leg++) {
    const int particle = process_crossed_particle(process, leg);
    const ExternalKind kind = external_kind(dag, leg);
    dag->legs[leg] = (Leg){particle, kind, external_states(kind)};
    dag->fermions |= (unsigned)spin_is_fermion(dag_particle(dag, leg)->spin) << leg;
  }
  return dag;
}

static Dag *build_dag(Arena *arena, const Request *request, const Trees *trees, int root,
                      bool late_widths) {
  Dag *dag = dag_of_legs(arena, request);
  dag->late_widths = late_widths;
  dag->colour_chains = has_colour_chains(dag, trees);
  int weight[MAX_LEGS];
  root_weights(dag, root, weight);
  dag->variant = root_variant(&request->process, root);
  Arena *scratch = arena_nest(arena);
  const Contributions contributions = recursion_run(dag, scratch, trees, weight);
  const Coefficients coefficients = find_coefficients(dag, contributions, true);
  /* The flows outside the basis need weights too. */
  const bool has_further_flows = request_gives(request, OUTPUT_FLOWS) && dag->colour_chains;
  if (!has_further_flows)
    arena_clear(scratch);
  const Factor common = common_couplings(dag->model, coefficients);
  add_amplitudes(dag, coefficients, common);
  if (!dag->flows.count || !dag_fractions_fit(dag))
    return dag;
  dag->colour = factor_colour_sum(dag);
  dag->normalisation = factor_scale(factor_multiply(common, common), 1, averaging_divisor(dag));
  if (has_further_flows)
    add_amplitudes(dag, find_coefficients(dag, contributions, false), common);
  arena_clear(scratch);
  Bundles bundles = {0};
  relations_apply(dag, &bundles);
  if (request->guard != GUARD_JUDGE) /* it estimates each particle's current by itself */
    common_operands_factor_out(dag, &bundles);
  bundles_settle(dag, &bundles);
  columns_replace_rows(dag);
  dag->mirror_leg = mirror_find_leg(dag);
  if (dag->mirror_leg != NO_LEG)
    dag->normalisation = factor_scale(dag->normalisation, 2, 1);
  return dag;
}

/* Makes the amplitude of one diagram, whose contributions start at `first`, and returns where they
 * end. */
static int close_diagram(Dag *dag, Contributions contributions, int first, Coefficients *found) {
  const Contribution *own = &contributions.at[first];
  Coefficient coefficient = {.flow = own->numbers.flow};
  flow_order(&coefficient.flow, (1U << dag->leg_count) - 1, coefficient.order);
  int end = first;
  while (end < contributions.count && contributions.at[end].subtree == own->subtree)
    end++;
  closing_add_terms(dag, own, end - first, coefficient.order, &coefficient.terms);
  coefficient.group = first;
  PUSH(dag->arena, *found, coefficient);
  return end;
}

/* Single diagrams obey none of the relations between currents, and have no colour sum. */
static Dag *build_diagrams(Arena *arena, const Request *request, const Trees *trees, int root,
                           int most_fields) {
  Dag *dag = dag_of_legs(arena, request);
  dag->most_fields = most_fields;
  int weight[MAX_LEGS];
  root_weights(dag, root, weight);
  dag->variant = root_variant(&request->process, root);
  const Contributions contributions = recursion_run(dag, arena, trees, weight);
  Coefficients coefficients = {0};
  for (int first = 0; first < contributions.count;)
    first = close_diagram(dag, contributions, first, &coefficients);
  const Factor common = common_couplings(dag->model, coefficients);
  add_amplitudes(dag, coefficients, common);
  if (!dag->flows.count && most_fields < MAX_FIELDS)
    return build_diagrams(arena, request, trees, root, most_fields + 1);
  for (int k = 0; k < dag->flows.count; k++) {
    const Contribution *first = &contributions.at[dag->flows.at[k].group];
    PUSH(arena, dag->diagrams, dag->subtrees.list.at[first->subtree]);
    dag->diagrams.at[k].strong_power = (int)first->numbers.strong_power;
  }
  dag->normalisation = factor_multiply(common, common);
  columns_replace_rows(dag);
  return dag;
}

bool dag_fractions_fit(const Dag *dag) {
  bool fit = true;
  for (int k = 0; k < dag->flows.count; k++)
    fit &= dag->flows.at[k].ratio.denominator != 0;
  for (int id = 0; id < dag->currents.count; id++)
    for (int t = 0; t < dag->currents.at[id].term_count; t++)
      fit &= dag->currents.at[id].terms[t].factor.denominator != 0;
  return fit;
}

static const Trees *trees_of(Arena *arena, const Request *request) {
  const Process *process = &request->process;
  return trees_find(
      arena, interactions_create(arena, process->model, &request->zeros, process->legs), process);
}

double dag_closing_vertices(Arena *arena, const Request *request) {
  const Trees *trees = trees_of(arena, request);
  Dag *dag = dag_of_legs(arena, request);
  dag->colour_chains = has_colour_chains(dag, trees);
  int weight[MAX_LEGS];
  root_weights(dag, 0, weight);
  return recursion_count_closings(dag, trees, weight) * dag_all_states(dag, trees->all);
}

Dag *dag_build(Arena *arena, const Request *request, int root) {
  const Process *process = &request->process;
  const Trees *trees = trees_of(arena, request);
  if (request_gives(request, OUTPUT_DIAGRAMS))
    return build_diagrams(arena, request, trees, root, 3);
  Dag *dag = build_dag(arena, request, trees, root, root_has_late_widths(process, root));
  /* Late widths only cost operations unless they give the mirror symmetry. */
  return dag->late_widths && dag->mirror_leg == NO_LEG
             ? build_dag(arena, request, trees, root, false)
             : dag;
}
