#include "sigmakin/amplitude/instances.h"

#include "helas/custom_propagator.h"
#include "helas/helicity.h"
#include "helas/propagator.h"
#include "sigmakin/amplitude/mirror.h"
#include "sigmakin/amplitude/scales.h"
#include "support/bits.h"

int state_of(States states, int leg) {
  return (int)(states >> STATE_BITS * leg & ((1U << STATE_BITS) - 1));
}

States states_with(States states, int leg, int state) {
  return states ^ (States)(state ^ state_of(states, leg)) << STATE_BITS * leg;
}

States states_only(States states, unsigned legs) {
  States kept = 0;
  for (; legs; legs &= legs - 1)
    kept = states_with(kept, lowest_bit(legs), state_of(states, lowest_bit(legs)));
  return kept;
}

int states_count(const Dag *dag, unsigned legs) {
  int count = 1;
  for (; legs; legs &= legs - 1)
    count *= dag->legs[lowest_bit(legs)].states;
  return count;
}

bool states_next(const Dag *dag, const LegList *list, States *states) {
  for (int k = 0; k < list->count; k++) {
    const int leg = (int)list->leg[k];
    if (state_of(*states, leg) + 1 < dag->legs[leg].states) {
      *states += (States)1 << STATE_BITS * leg;
      return true;
    }
    *states = states_with(*states, leg, 0);
  }
  return false;
}

LegList leg_list(unsigned legs) {
  LegList list = {0};
  for (; legs; legs &= legs - 1)
    list.leg[list.count++] = (signed char)lowest_bit(legs);
  return list;
}

LegList leg_list_in_order(const signed char *order, unsigned legs) {
  LegList list = {0};
  for (int k = 0; list.count < bit_count(legs); k++)
    if (has_bit(legs, order[k]))
      list.leg[list.count++] = order[k];
  return list;
}

unsigned current_state_legs(const Current *current) {
  return current->key.kind == CURRENT_LINE ? 0 : current->key.legs;
}

bool current_has_propagator(const Current *current) {
  return current->key.kind == CURRENT_PROPAGATED && !current_is_sum(current);
}

bool propagator_has_constant(const Current *current) {
  return current->key.mass != PARAMETER_NONE && current->key.spin != SPIN_SCALAR &&
         !current->transverse && !current->key.custom;
}

/* A polarised particle is built from its real mass, as a leg is. */
ParameterId propagator_complex_constant(const Dag *dag, const Current *current) {
  const Model *model = dag->model;
  const CurrentKey key = current->key;
  if (!model_has_complex_masses(model) || !propagator_has_constant(current) || key.helicities)
    return 0;
  for (const Particle *p = model->particles; p < model->particles + model->particle_count; p++)
    if (p->mass == key.mass && p->width == key.width && p->spin == key.spin)
      return p->complex_numerator;
  return 0;
}

int instance_of(const Instances *instances, int current, States states) {
  const Dag *dag = instances->dag;
  int instance = instances->first[current];
  int stride = 1;
  for (unsigned legs = current_state_legs(&dag->currents.at[current]); legs; legs &= legs - 1) {
    instance += stride * state_of(states, lowest_bit(legs));
    stride *= dag->legs[lowest_bit(legs)].states;
  }
  return instance;
}

unsigned operand_legs(const Dag *dag) {
  const unsigned all = (1U << dag->leg_count) - 1;
  return dag->mirror_leg == NO_LEG ? all : all & ~(1U << dag->mirror_leg);
}

States operand_states(const Dag *dag, States states) {
  return dag->mirror_leg == NO_LEG ? states : states_with(states, dag->mirror_leg, 0);
}

States source_states(const Instances *instances, int current, States states) {
  if (instances->uniform_states)
    return states;
  const int leg = mirror_image_leg(instances->dag, &instances->dag->currents.at[current]);
  return leg == NO_LEG ? states : states_with(states, leg, 0);
}

static bool *contributions(const Instances *instances, int current, int instance) {
  return instances->contributes[current] + (ptrdiff_t)(instance - instances->first[current]) *
                                               instances->dag->currents.at[current].term_count;
}

bool term_contributes(const Instances *instances, int current, int instance, int term) {
  return contributions(instances, current, instance)[term];
}

bool states_contribute(const Instances *instances, States states) {
  const Integers amplitudes = instances->dag->amplitudes;
  for (int k = 0; k < amplitudes.count; k++)
    if (instances->pattern[instance_of(instances, amplitudes.at[k], states)])
      return true;
  return false;
}

int instances_nonzero_states(const Instances *instances) {
  const LegList legs = leg_list(operand_legs(instances->dag));
  int count = 0;
  States states = 0;
  do
    count += states_contribute(instances, states);
  while (states_next(instances->dag, &legs, &states));
  count *= dag_all_states(instances->dag, instances->dag->outer_legs);
  return instances->dag->mirror_leg == NO_LEG ? count : 2 * count;
}

/* A product takes about one operation for each pair of reals that meet. */
static int term_operations(const Instances *instances, const Term *term, States states) {
  int reals[MAX_OPERANDS] = {0};
  for (int k = 0; k < term->rule.operands; k++) {
    const States source = source_states(instances, term->operand[k], states);
    reals[k] = bit_count(instances->pattern[instance_of(instances, term->operand[k], source)]);
  }
  const int most = larger(reals[0], reals[1]), least = smaller(reals[0], reals[1]);
  const int dot = least * (most > 4 ? 2 : 1);
  switch (term->rule.kind) {
  case RULE_COPY:
    return reals[0];
  case RULE_SCALE:
    return reals[0] * reals[1];
  case RULE_SLASH:
    return reals[0] * (reals[1] > 4 ? 4 : 3) + reals[1] / 2;
  case RULE_BILINEAR:
    return 4 * least + 6;
  case RULE_CONTRACT:
    return (spin_is_fermion(term->rule.spin) ? 2 * least : dot) + 2 * (term->late.count > 0) +
           !factor_is_fraction(&term->factor);
  case RULE_QUARTIC:
    return dot + 2;
  default:
    return dot + 4 * (reals[0] + reals[1]);
  }
}

uint64_t instances_operations(const Instances *instances) {
  const Dag *dag = instances->dag;
  uint64_t sum = (uint64_t)(dag->colour ? 2 * colour_block_operations(dag->colour) : 0) *
                 (uint64_t)instances_nonzero_states(instances) /
                 (dag->mirror_leg == NO_LEG ? 1 : 2);
  uint64_t pass = 0;
  for (int id = 0; id < dag->currents.count; id++) {
    const Current *current = &dag->currents.at[id];
    const LegList legs = leg_list(current_state_legs(current));
    States states = 0;
    for (int i = instances->first[id]; i < instances->first[id + 1]; i++) {
      const States read = operand_states(dag, states);
      for (int t = 0; t < current->term_count && instances->pattern[i]; t++)
        if (term_contributes(instances, id, i, t))
          pass += read == states ? term_operations(instances, &current->terms[t], read) : 2;
      if (current_has_propagator(current))
        pass += bit_count(instances->pattern[i]) * (spin_is_fermion(current->key.spin) ? 4 : 1);
      states_next(dag, &legs, &states);
    }
  }
  return sum + pass * (uint64_t)dag_all_states(dag, dag->outer_legs);
}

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
  bool *contributes = contributions(analysis->instances, id, instance);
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
