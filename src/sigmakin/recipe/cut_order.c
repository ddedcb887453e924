#include "sigmakin/recipe/cut_order.h"

#include "support/bits.h"

#include <math.h>

/* An instance, a cut, or the amplitudes of one combination of states. */
typedef struct {
  Integers operands;
  double reals;
  int readers; /* those that are not yet computed */
  bool is_computed;
  int visit;
} Item;

typedef struct {
  Arena *arena;
  const Instances *instances;
  ARRAY(Item) items; /* the instances come first */
  Cuts cuts;
  Integers item_of_cut;
  int visit;
  double *credit; /* by its readers: the part of a value that reading it earns */
} Orderer;

unsigned cut_legs(const Dag *dag, const Term *term) {
  const unsigned legs = dag->currents.at[term->operand[0]].key.legs;
  return legs & 1 ? legs : ((1U << dag->leg_count) - 1) & ~legs;
}

static void add_operand(Orderer *orderer, int item, int operand) {
  Integers *operands = &orderer->items.at[item].operands;
  for (int k = 0; k < operands->count; k++)
    if (operands->at[k] == operand)
      return;
  PUSH(orderer->arena, *operands, operand);
  orderer->items.at[operand].readers++;
}

static void add_operands(Orderer *orderer, int item, const Term *term, States states) {
  const Instances *instances = orderer->instances;
  const Dag *dag = instances->dag;
  for (int k = 0; k < term->rule.operands; k++) {
    const int id = term->operand[k];
    const States source = source_states(instances, id, operand_states(dag, states));
    add_operand(orderer, item, instance_of(instances, id, source));
    if (rule_has_momenta(term->rule))
      add_operand(orderer, item, instances->first[dag->currents.at[id].line]);
  }
  for (int k = 0; k < term->late.count; k++)
    add_operand(orderer, item, instances->first[term->late.line[k]]);
}

static void add_current(Orderer *orderer, int id) {
  const Instances *instances = orderer->instances;
  const Current *current = &instances->dag->currents.at[id];
  const LegList legs = leg_list(current_state_legs(current));
  States states = 0;
  for (int i = instances->first[id]; i < instances->first[id + 1]; i++) {
    orderer->items.at[i].reals = bit_count(instances->pattern[i]);
    for (int t = 0; t < current->term_count && instances->pattern[i]; t++)
      if (term_contributes(instances, id, i, t))
        add_operands(orderer, i, &current->terms[t], states);
    if (instances->pattern[i] && current_has_propagator(current))
      add_operand(orderer, i, instances->first[current->line]);
    states_next(instances->dag, &legs, &states);
  }
}

static int add_item(Orderer *orderer, double reals) {
  PUSH(orderer->arena, orderer->items, (Item){.reals = reals});
  return orderer->items.count - 1;
}

/* The amplitudes are counted as one more operand of their cuts, since they too are live from the
 * first to the last. */
static void add_cuts(Orderer *orderer, States states) {
  const Instances *instances = orderer->instances;
  const Dag *dag = instances->dag;
  const int sums = add_item(orderer, 0);
  for (int k = 0; k < dag->amplitudes.count; k++) {
    const int id = dag->amplitudes.at[k], instance = instance_of(instances, id, states);
    const Current *amplitude = &dag->currents.at[id];
    const int first = orderer->cuts.count;
    orderer->items.at[sums].reals += bit_count(instances->pattern[instance]);
    for (int t = 0; t < amplitude->term_count && instances->pattern[instance]; t++) {
      if (!term_contributes(instances, id, instance, t))
        continue;
      const unsigned legs = cut_legs(dag, &amplitude->terms[t]);
      int cut = first;
      while (cut < orderer->cuts.count && orderer->cuts.at[cut].legs != legs)
        cut++;
      if (cut == orderer->cuts.count) {
        PUSH(orderer->arena, orderer->cuts, (Cut){id, states, legs, false});
        const int item = add_item(orderer, 0);
        PUSH(orderer->arena, orderer->item_of_cut, item);
        add_operand(orderer, item, sums);
      }
      add_operands(orderer, orderer->item_of_cut.at[cut], &amplitude->terms[t], states);
    }
  }
}

/* Returns by how much computing the item would raise the live values. Reading a value earns a part
 * of its size, since that brings its end nearer. */
static double growth(Orderer *orderer, int number) {
  const Integers operands = orderer->items.at[number].operands;
  double sum = 0;
  for (int k = 0; k < operands.count; k++) {
    Item *operand = &orderer->items.at[operands.at[k]];
    sum -= operand->reals * orderer->credit[operand->readers];
    if (operand->is_computed || operand->visit == orderer->visit)
      continue;
    operand->visit = orderer->visit;
    sum += operand->reals + growth(orderer, operands.at[k]);
  }
  return sum;
}

static void compute(Orderer *orderer, int number) {
  Item *item = &orderer->items.at[number];
  for (int k = 0; k < item->operands.count && !item->is_computed; k++) {
    compute(orderer, item->operands.at[k]);
    orderer->items.at[item->operands.at[k]].readers--;
  }
  item->is_computed = true;
}

Cuts cut_order_find(Arena *arena, const Instances *instances, int number) {
  const Dag *dag = instances->dag;
  Orderer orderer = {.arena = arena, .instances = instances};
  orderer.items.at = NEW(arena, Item, instances->count);
  orderer.items.count = orderer.items.capacity = instances->count;
  for (int id = 0; id < dag->currents.count; id++)
    if (dag->currents.at[id].key.kind != CURRENT_AMPLITUDE)
      add_current(&orderer, id);
  const LegList legs = leg_list((1U << dag->leg_count) - 1);
  States states = 0;
  do
    add_cuts(&orderer, states);
  while (states_next(dag, &legs, &states));
  orderer.credit = NEW(arena, double, orderer.items.count + 1);
  for (int readers = 1; readers <= orderer.items.count; readers++)
    orderer.credit[readers] = pow(readers, 0.25 * number - 1);

  Cuts ordered = {0};
  while (ordered.count < orderer.cuts.count) {
    int best = 0;
    double least = INFINITY;
    for (int cut = 0; cut < orderer.cuts.count; cut++) {
      const int item = orderer.item_of_cut.at[cut];
      orderer.visit++;
      const double own = orderer.items.at[item].is_computed ? INFINITY : growth(&orderer, item);
      best = own < least ? cut : best;
      least = fmin(least, own);
    }
    const Item *item = &orderer.items.at[orderer.item_of_cut.at[best]];
    compute(&orderer, orderer.item_of_cut.at[best]);
    orderer.cuts.at[best].is_last = !orderer.items.at[item->operands.at[0]].readers;
    PUSH(arena, ordered, orderer.cuts.at[best]);
  }
  return ordered;
}
