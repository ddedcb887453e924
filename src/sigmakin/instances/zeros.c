/* Creates the instances, by the two passes that instances.h describes. */
#include "sigmakin/instances/instances.h"

#include "helas/custom_propagator.h"
#include "helas/helicity.h"
#include "helas/propagator.h"
#include "sigmakin/amplitude/mirror.h"
#include "sigmakin/instances/scales.h"
#include "support/bits.h"

/* Finds patterns of zeros by running the real Feynman rules on unknown operands, in a graph that is
 * then thrown away. So no second description of the rules is needed. The result depends only on the
 * rule and on the operands' patterns, and is memoised: `cases` numbers those, and `results` has the
 * pattern of each. */
typedef struct {
  Instances *instances;
  Graph graph;
  Table cases;
  ARRAY(Pattern) results;
} ZeroAnalysis;

enum { MOMENTUM_PATTERN = 0x0f, MASS_COLUMN = 2 * MAX_OPERANDS };

static Pattern term_pattern(ZeroAnalysis *analysis, const Term *term, States states) {
  struct {
    Rule rule;
    Pattern pattern[MAX_OPERANDS];
  } key = {.rule = term->rule};
  for (int k = 0; k < term->rule.operands; k++)
    key.pattern[k] =
        analysis->instances->pattern[instance_of(analysis->instances, term->operand[k], states)];
  Graph *graph = &analysis->graph;
  const int number = table_intern(graph->arena, &analysis->cases, &key, sizeof key);
  if (number == analysis->results.count) {
    Wave operand[MAX_OPERANDS];
    Wave line[MAX_OPERANDS];
    RuleTerm unknown = {.rule = term->rule,
                        .tensors = analysis->instances->dag->model->tensors,
                        .coefficient = VALUE_ONE,
                        .flip = NO_COLUMN};
    for (int k = 0; k < MAX_OPERANDS; k++) {
      operand[k] = wave_load(graph, key.pattern[k], k);
      line[k] = wave_load(graph, MOMENTUM_PATTERN, MAX_OPERANDS + k);
      unknown.operand[k] = &operand[k];
      unknown.line[k] = &line[k];
    }
    RuleSum sum = {0};
    rule_add(graph, &sum, &unknown);
    PUSH(graph->arena, analysis->results, wave_pattern(rule_total(graph, &sum)));
  }
  return analysis->results.at[number];
}

static Pattern propagated_pattern(ZeroAnalysis *analysis, const Current *current, Pattern source) {
  const Instances *instances = analysis->instances;
  const Pattern line_pattern = instances->pattern[instances->first[current->line]];
  const bool is_complex = propagator_complex_constant(instances->dag, current) != 0;
  const unsigned key[] = {current->key.spin,
                          source,
                          line_pattern,
                          propagator_has_constant(current),
                          is_complex,
                          current->key.gauge,
                          current->key.helicities,
                          (unsigned)current->key.custom};
  Graph *graph = &analysis->graph;
  const int number = table_intern(graph->arena, &analysis->cases, key, sizeof key);
  if (number == analysis->results.count) {
    const Wave loaded = wave_load(graph, source, 0);
    const Wave line = wave_load(graph, line_pattern, 1);
    const Wave wave = source_in_gauge(graph, current->key.gauge, &loaded, &line);
    const Value constant =
        propagator_has_constant(current) ? graph_input(graph, OP_ARGUMENT, MASS_COLUMN, 0) : 0;
    const Spin spin = current->key.spin;
    const Value imaginary = is_complex ? graph_input(graph, OP_ARGUMENT, MASS_COLUMN + 1, 0) : 0;
    const CustomPropagator *custom = dag_custom_propagator(instances->dag, current->key.custom);
    Wave result = custom ? custom_propagate(graph, custom, spin, current->key.gauge, &loaded, &line)
                         : propagate(graph, spin, &wave, &line, (Complex){constant, imaginary});
    if (current->key.helicities) {
      result = polarised_numerator(graph, spin, current->key.helicities, &wave, &line, constant);
      result = wave_scale(graph, line.c[LINE_DENOMINATOR], &result);
    }
    PUSH(graph->arena, analysis->results, wave_pattern(result));
  }
  return analysis->results.at[number];
}

static Pattern line_pattern(Graph *graph, const Dag *dag, const Current *current) {
  const Wave line = wave_load(graph, MOMENTUM_PATTERN, 0);
  const Value width =
      current->key.width == PARAMETER_NONE ? 0 : graph_input(graph, OP_ARGUMENT, MASS_COLUMN, 0);
  const CustomPropagator *custom = dag_custom_propagator(dag, current->key.custom);
  if (custom) {
    PropagatorValues values = {.width = width};
    for (int k = 0; k < custom->coupling_count; k++)
      values.couplings[k] = graph_input(graph, OP_ARGUMENT, MASS_COLUMN + 1 + k, 0);
    return wave_pattern(custom_line(graph, custom, &line, &values));
  }
  return wave_pattern(bit_count(current->key.legs) > 1
                          ? line_with_denominator(graph, &line, (Denominator){.mass_width = width})
                          : line);
}

static Pattern external_pattern(ZeroAnalysis *analysis, const Current *current, States states) {
  Graph *graph = &analysis->graph;
  const int leg = lowest_bit(current->key.legs);
  Value momentum[4];
  for (int mu = 0; mu < 4; mu++)
    momentum[mu] = graph_input(graph, OP_MOMENTUM, 0, mu);
  const Value mass = graph_input(graph, OP_ARGUMENT, MASS_COLUMN, 0);
  const Dag *dag = analysis->instances->dag;
  const Leg *external = &dag->legs[leg];
  const bool outgoing = leg >= dag->request->process.incoming;
  const bool uniform = analysis->instances->uniform_states && current->key.mass != PARAMETER_NONE &&
                       leg != dag->mirror_leg;
  if (!dag_has_state(dag, leg, state_of(states, leg)))
    return 0;
  Pattern pattern = 0;
  for (int state = 0; state < external_states(external->kind); state++)
    if (uniform || has_bit(dag->outer_legs, leg) || state == state_of(states, leg)) {
      const Spin spin = current->is_conjugate ? SPIN_ROW : current->key.spin;
      const External own = wave_of_state(graph, dag_has_helicity_states(dag, leg), external->kind,
                                         spin, outgoing, state, momentum, mass);
      pattern |= wave_pattern(current->is_conjugate ? wave_conjugate(spin, &own.wave) : own.wave);
    }
  return pattern;
}

static Pattern find_pattern(ZeroAnalysis *analysis, int id, int instance, States states) {
  const Current *current = &analysis->instances->dag->currents.at[id];
  if (current->key.kind == CURRENT_LINE)
    return line_pattern(&analysis->graph, analysis->instances->dag, current);
  if (current->key.kind == CURRENT_EXTERNAL)
    return external_pattern(analysis, current, states);
  Pattern sum = 0;
  bool *contributes = term_flags(analysis->instances, id, instance);
  /* With late widths, state 1 of the mirror leg stands for the amplitude Y of mirror.h, to which
   * only terms with a complex denominator contribute. */
  const States real_part = operand_states(analysis->instances->dag, states);
  for (int k = 0; k < current->term_count; k++) {
    if (states != real_part && !current->terms[k].late.count)
      continue;
    const Pattern pattern = term_pattern(analysis, &current->terms[k], real_part);
    contributes[k] = pattern != 0;
    sum |= pattern;
  }
  return current_has_propagator(current) ? propagated_pattern(analysis, current, sum) : sum;
}

static void need_operands(const Instances *instances, int id, States states, bool *needed) {
  const Current *currents = instances->dag->currents.at;
  const Current *current = &currents[id];
  const int instance = instance_of(instances, id, states);
  if (current_has_propagator(current))
    needed[instances->first[current->line]] = true;
  for (int t = 0; t < current->term_count; t++) {
    const Term *term = &current->terms[t];
    for (int k = 0; k < term->rule.operands && term_contributes(instances, id, instance, t); k++) {
      const States source =
          source_states(instances, term->operand[k], operand_states(instances->dag, states));
      needed[instance_of(instances, term->operand[k], source)] = true;
      if (rule_has_momenta(term->rule))
        needed[instances->first[currents[term->operand[k]].line]] = true;
    }
  }
}

static void drop_unneeded(Arena *arena, Instances *instances) {
  const Dag *dag = instances->dag;
  bool *needed = NEW(arena, bool, instances->count);
  for (int id = dag->currents.count - 1; id >= 0; id--) {
    const Current *current = &dag->currents.at[id];
    const LegList legs = leg_list(current_state_legs(current));
    States states = 0;
    for (int instance = instances->first[id]; instance < instances->first[id + 1]; instance++) {
      if (needed[instance] || current->key.kind == CURRENT_AMPLITUDE)
        need_operands(instances, id, states, needed);
      else
        instances->pattern[instance] = 0;
      states_next(dag, &legs, &states);
    }
  }
}

Instances *instances_create(Arena *arena, const Dag *dag, bool uniform_states) {
  const int currents = dag->currents.count;
  Instances *instances = NEW(arena, Instances, 1);
  instances->dag = dag;
  instances->uniform_states = uniform_states;
  instances->first = NEW(arena, int, currents + 1);
  instances->contributes = NEW(arena, bool *, currents);
  for (int id = 0; id < currents; id++) {
    const int states = states_count(dag, current_state_legs(&dag->currents.at[id]));
    instances->contributes[id] = NEW(arena, bool, states * dag->currents.at[id].term_count);
    instances->count = instances->first[id + 1] = instances->first[id] + states;
  }
  instances->pattern = NEW(arena, Pattern, instances->count);
  ZeroAnalysis analysis = {.instances = instances, .graph = graph_create(arena)};
  for (int id = 0; id < currents; id++) {
    const LegList legs = leg_list(current_state_legs(&dag->currents.at[id]));
    States states = 0;
    for (int i = instances->first[id]; i < instances->first[id + 1]; i++) {
      instances->pattern[i] = find_pattern(&analysis, id, i, states);
      states_next(dag, &legs, &states);
    }
  }
  drop_unneeded(arena, instances);
  scales_find(arena, instances);
  return instances;
}

Instances *instances_for_pass(Arena *arena, const Dag *dag, unsigned outer_legs,
                              bool uniform_states) {
  Dag *own = arena_copy(arena, dag, sizeof *dag);
  own->outer_legs = outer_legs;
  for (; outer_legs; outer_legs &= outer_legs - 1)
    own->legs[lowest_bit(outer_legs)].states = 1;
  return instances_create(arena, own, uniform_states);
}

unsigned possible_outer_legs(const Request *request) {
  const Process *process = &request->process;
  unsigned legs = 0;
  for (int leg = 0; leg < process->legs; leg++)
    if (process_particle(process, leg)->spin == SPIN_VECTOR && !process->helicities[leg])
      legs |= 1U << leg;
  return legs;
}

/* Of equal particles, only the last is tried. */
const Instances *instances_with_next_outer_leg(const Dag *dag, unsigned outer_legs) {
  const Instances *best = NULL;
  uint64_t least = UINT64_MAX;
  unsigned left = possible_outer_legs(dag->request) & ~outer_legs;
  for (int leg = dag->leg_count - 1; leg >= 0; leg--) {
    if (!has_bit(left, leg))
      continue;
    for (int other = 0; other < leg; other++)
      left &= ~((unsigned)(dag->legs[other].particle == dag->legs[leg].particle) << other);
    const Instances *own = instances_for_pass(dag->arena, dag, outer_legs | 1U << leg, false);
    const uint64_t operations = instances_operations(own);
    best = operations < least ? own : best;
    least = operations < least ? operations : least;
  }
  return best;
}
