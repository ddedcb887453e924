#include "sigmakin/judge.h"

#include "support/bits.h"

#include <stdlib.h>

/* The largest S / |M|^2 that is trusted. docs/measurements/rounding-errors.md has the errors that
 * it leaves. */
static const long double most_cancellation = 400;

/* A float sum of squares below this may have lost digits to underflow. */
static const long double least_sum = 1e-32L;

/* A term without its colour order: all that have the same one are counted together. It is compared
 * as bytes. */
typedef struct {
  int result, operand[MAX_OPERANDS]; /* classes of currents; an operand may be NO_CURRENT */
  int has_momenta;
  Factor couplings;
} TermClass;

typedef struct {
  Graph graph;
  Arena *arena;
  const Dag *dag;
  Schedule *schedule;
  Table classes; /* numbers the keys of the currents */
  int *class_of, *members;
  Value *sizes; /* by class; 0 until it is known */
  Table terms;
  ARRAY(long double) weights; /* by term: the sum of its squared fractions */
} Judge;

/* Such polarisations cancel by powers of E / M in almost every event. */
static bool is_longitudinal(const Current *current) {
  const CurrentKey key = current->key;
  return key.spin == SPIN_VECTOR && key.mass != PARAMETER_NONE && key.kind != CURRENT_LINE &&
         (key.kind == CURRENT_EXTERNAL || !current->transverse);
}

/* With three fermion lines, the judge doubts from 40 to 99% of the events. */
static bool has_few_fermions(const Dag *dag) {
  int fermions = 0;
  for (int leg = 0; leg < dag->leg_count; leg++)
    fermions += spin_is_fermion(dag_particle(dag, leg)->spin);
  return fermions < 6;
}

bool judge_knows(const Dag *dag) {
  bool knows = !dag->colour->other_rows && !dag->request->gauge_legs && has_few_fermions(dag);
  for (const Current *own = dag->currents.at; own < dag->currents.at + dag->currents.count; own++) {
    knows &= own->key.spin != SPIN_TWO && !own->key.custom && own->key.gauge == GAUGE_USUAL &&
             !own->key.helicities && !is_longitudinal(own);
    for (int t = 0; t < own->term_count; t++)
      knows &= own->terms[t].rule.kind != RULE_TENSOR;
  }
  return knows;
}

/* ---- Inputs. Column k is leg k, and the kernel's arguments follow the legs. */

static Value argument(Judge *judge, Factor factor) {
  const int number =
      table_intern(judge->arena, &judge->schedule->arguments, &factor, sizeof factor);
  return graph_input(&judge->graph, OP_ARGUMENT, MAX_LEGS + number, 0);
}

static Factor power_of(ParameterId parameter, int power) {
  return factor_with(factor_fraction(1, 1), parameter, power);
}

/* `halves` are as in recipe/expand.c. */
static Value in_float(Judge *judge, const Value *halves) {
  judge->graph.type = TYPE_FLOAT;
  return graph_narrow(&judge->graph, halves[0],
                      request_halves(judge->dag->request) > 1 ? halves[1] : 0);
}

static Value float_argument(Judge *judge, Factor factor) {
  judge->graph.type = TYPE_DOUBLE;
  const Value value = argument(judge, factor);
  return in_float(judge, (Value[]){value, value});
}

/* In double. The sum runs over the smaller side, and its sign does not matter. */
static Value momentum(Judge *judge, unsigned legs, int mu, int half) {
  const Dag *dag = judge->dag;
  if (2 * bit_count(legs) > dag->leg_count)
    legs ^= (1U << dag->leg_count) - 1;
  judge->graph.type = TYPE_DOUBLE;
  Value sum = 0;
  for (; legs; legs &= legs - 1) {
    const int leg = lowest_bit(legs), offset = mu * request_halves(dag->request) + half;
    const Value own = graph_input(&judge->graph, OP_MOMENTUM, leg, offset);
    sum = graph_add(&judge->graph, sum, leg < dag->request->process.incoming ? -own : own);
  }
  return sum;
}

/* Returns E^2 plus `sign` times p^2, less `mass` squared. */
static Value square(Judge *judge, unsigned legs, int sign, ParameterId mass) {
  Value halves[2] = {0};
  for (int half = 0; half < request_halves(judge->dag->request); half++) {
    Value spatial = 0;
    for (int mu = 1; mu < 4; mu++) {
      const Value p = momentum(judge, legs, mu, half);
      spatial = graph_fma(&judge->graph, p, p, spatial);
    }
    const Value energy = momentum(judge, legs, 0, half);
    halves[half] = graph_fma(&judge->graph, energy, energy, sign * spatial);
    if (mass != PARAMETER_NONE)
      halves[half] = graph_add(&judge->graph, halves[half], -argument(judge, power_of(mass, 2)));
  }
  return in_float(judge, halves);
}

static Value momentum_size(Judge *judge, unsigned legs) {
  return square(judge, legs, 1, PARAMETER_NONE);
}

/* ---- Squared sizes */

/* A massless spinor has all its size in one chirality, and so makes larger products where it makes
 * any. */
static Value external_size(Judge *judge, CurrentKey key) {
  Graph *graph = &judge->graph;
  if (spin_is_fermion(key.spin))
    return graph_multiply(graph, graph_sqrt(graph, momentum_size(judge, key.legs)),
                          graph_constant(graph, key.mass == PARAMETER_NONE ? 2.5L : 1.25L));
  return VALUE_ONE;
}

static Value propagate_size(Judge *judge, const Current *current, Value size) {
  Graph *graph = &judge->graph;
  const CurrentKey key = current->key;
  const Value offset = square(judge, key.legs, -1, key.mass);
  Value width = 0;
  if (key.width != PARAMETER_NONE)
    width = float_argument(judge, factor_with(power_of(key.mass, 1), key.width, 1));
  Value numerator = VALUE_ONE;
  if (spin_is_fermion(key.spin)) {
    numerator = momentum_size(judge, key.legs);
    if (key.mass != PARAMETER_NONE)
      numerator = graph_add(graph, numerator, float_argument(judge, power_of(key.mass, 2)));
  }
  const Value denominator = graph_fma(graph, offset, offset, graph_multiply(graph, width, width));
  return graph_multiply(graph, size,
                        graph_multiply(graph, numerator, graph_inverse(graph, denominator)));
}

static Value size_of(Judge *judge, int class);

static const CurrentKey *key_of(const Judge *judge, int class) {
  return judge->classes.keys.at[class].data;
}

static Value term_size(Judge *judge, const TermClass *term) {
  Graph *graph = &judge->graph;
  Value size = VALUE_ONE, momenta = 0;
  for (int k = 0; k < MAX_OPERANDS && term->operand[k] != NO_CURRENT; k++) {
    size = graph_multiply(graph, size, size_of(judge, term->operand[k]));
    if (term->has_momenta)
      momenta =
          graph_add(graph, momenta, momentum_size(judge, key_of(judge, term->operand[k])->legs));
  }
  if (momenta)
    size = graph_multiply(graph, size, momenta);
  if (factor_is_fraction(&term->couplings))
    return size;
  Value coupling = float_argument(judge, term->couplings);
  coupling = graph_multiply(graph, coupling, coupling);
  const bool runs = request_takes(judge->dag->request, INPUT_ALPHA_S);
  for (int k = model_strong_power(judge->dag->model, &term->couplings); k > 0 && runs; k--)
    coupling = graph_multiply(graph, coupling, graph_input(graph, OP_ALPHA_S_RATIO, NO_COLUMN, 0));
  return graph_multiply(graph, size, coupling);
}

/* Returns the mean squared size of a class's currents. */
static Value size_of(Judge *judge, int class) {
  if (judge->sizes[class])
    return judge->sizes[class];
  const Current *current = judge->dag->currents.at;
  while (judge->class_of[current - judge->dag->currents.at] != class)
    current++;
  if (current->key.kind == CURRENT_EXTERNAL)
    return judge->sizes[class] = external_size(judge, current->key);
  Value sum = 0;
  for (int k = 0; k < judge->terms.keys.count; k++) {
    const TermClass *term = judge->terms.keys.at[k].data;
    if (term->result != class)
      continue;
    const Value size = term_size(judge, term);
    const long double weight = judge->weights.at[k] / judge->members[class];
    sum = graph_fma(&judge->graph, graph_constant(&judge->graph, weight), size, sum);
  }
  return judge->sizes[class] =
             current->key.kind == CURRENT_PROPAGATED ? propagate_size(judge, current, sum) : sum;
}

/* ---- The whole */

/* A current that is a sum of others of its class is about as large as those, and is passed over. */
static void sort_terms(Judge *judge) {
  const Currents currents = judge->dag->currents;
  for (int id = 0; id < currents.count; id++) {
    const Current *own = &currents.at[id];
    const int class = judge->class_of[id] =
        table_intern(judge->arena, &judge->classes, &own->key, sizeof own->key);
    if (current_is_sum(own))
      continue;
    judge->members[class]++;
    for (const Term *term = own->terms; term < own->terms + own->term_count; term++) {
      TermClass key = {class, {0}, rule_has_momenta(term->rule), term->factor};
      key.couplings.numerator = key.couplings.denominator = 1;
      for (int k = 0; k < MAX_OPERANDS; k++)
        key.operand[k] = k < term->rule.operands ? judge->class_of[term->operand[k]] : NO_CURRENT;
      const int number = table_intern(judge->arena, &judge->terms, &key, sizeof key);
      if (number == judge->weights.count)
        PUSH(judge->arena, judge->weights, 0);
      const long double fraction = factor_fraction_value(&term->factor);
      judge->weights.at[number] += fraction * fraction;
    }
  }
}

/* Returns what the sums over colours and states make of amplitudes that all have the size 1, if
 * none interfere. */
static long double incoherent_sum(Arena *scratch, const Instances *instances) {
  const Dag *dag = instances->dag;
  BasisFlow first = {.flow = dag->flows.at[0].flow, .ratio = factor_fraction(1, 1)};
  const ColourBasis alone = {dag_coloured_legs(dag), {&first, 1, 1}, 1};
  long double sum = 0;
  for (int k = 0; k < dag->flows.count; k++)
    sum += factor_fraction_value(&dag->flows.at[k].ratio) *
           factor_fraction_value(&dag->flows.at[k].ratio);
  return sum * *basis_matrix(scratch, &alone) * instances_nonzero_states(instances) /
         (dag->mirror_leg == NO_LEG ? 1 : 2);
}

static Codelet codelet_of(Arena *arena, Judge *judge) {
  Codelet codelet = {.column_count = MAX_LEGS + judge->schedule->arguments.keys.count,
                     .tasks = 1,
                     .executions = 1,
                     .current = NO_CURRENT,
                     .code = code_from_graph(arena, &judge->graph)};
  codelet.columns = NEW(arena, Column, codelet.column_count);
  for (int k = 0; k < codelet.column_count; k++)
    codelet.columns[k] = k < MAX_LEGS ? (Column){COLUMN_LEG, NO_COLUMN, k, false}
                                      : (Column){COLUMN_ARGUMENT, NO_COLUMN, k - MAX_LEGS, false};
  return codelet;
}

Schedule *judge_schedule(Arena *arena, Arena *scratch, const Instances *instances,
                         const Strategy *strategy) {
  const Dag *dag = instances->dag;
  Judge judge = {.graph = graph_create(scratch),
                 .arena = arena,
                 .dag = dag,
                 .schedule = schedule_create(arena, instances, strategy),
                 .class_of = NEW(scratch, int, dag->currents.count),
                 .members = NEW(scratch, int, dag->currents.count),
                 .sizes = NEW(scratch, Value, dag->currents.count)};
  Graph *graph = &judge.graph;
  graph->type = TYPE_FLOAT;
  sort_terms(&judge);
  const Value size = size_of(&judge, judge.class_of[dag->amplitudes.at[0]]);
  const Value least = graph_fma(
      graph, size, graph_constant(graph, incoherent_sum(scratch, instances) / most_cancellation),
      graph_constant(graph, least_sum));
  graph->type = TYPE_DOUBLE;
  for (int half = 0; half < request_halves(dag->request); half++)
    graph_result(graph, graph_widen(graph, least, half), half);
  PUSH(arena, judge.schedule->codelets, codelet_of(arena, &judge));
  Runs runs = {0};
  PUSH(arena, runs, (Run){0, 0, 1});
  PUSH(arena, judge.schedule->phases, runs);
  arena_clear(scratch);
  return judge.schedule;
}
