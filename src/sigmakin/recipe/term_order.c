#include "sigmakin/recipe/term_order.h"

#include "support/bits.h"

#include <stdlib.h>
#include <string.h>

enum { LEFT_HALF = 0x0f, RIGHT_HALF = 0xf0 }; /* the patterns of a column's two chiralities */

int term_order_ranks(const Recipe *recipe, unsigned legs) {
  unsigned ranks = 0;
  for (; legs; legs &= legs - 1)
    ranks |= 1U << recipe->rank[lowest_bit(legs)];
  return (int)ranks;
}

LegList term_order_of_tile(const Recipe *recipe, unsigned tile, unsigned fastest) {
  LegList list = {0};
  for (int pass = 1; pass >= 0; pass--) {
    const int first = list.count;
    for (unsigned legs = tile & (pass ? fastest : ~fastest); legs; legs &= legs - 1) {
      int at = list.count++;
      for (; at > first && recipe->rank[list.leg[at - 1]] > recipe->rank[lowest_bit(legs)]; at--)
        list.leg[at] = list.leg[at - 1];
      list.leg[at] = (signed char)lowest_bit(legs);
    }
  }
  return list;
}

static void describe_operands(const Recipe *recipe, int id, const LegList *tile, States states,
                              OrderedTerm *own) {
  const Instances *instances = recipe->instances;
  const Dag *dag = instances->dag;
  const Term *term = &own->term;
  unsigned bit = 1;
  do {
    const int instance = instance_of(instances, id, states);
    if (instances->pattern[instance] && term_contributes(instances, id, instance, own->number)) {
      own->states |= bit;
      for (int k = 0; k < term->rule.operands; k++) {
        const int operand = term->operand[k];
        const States read = operand_states(dag, states);
        /* A mirror image is never stored, and has both chiralities. */
        own->forms[k].pattern |= source_states(instances, operand, read) == read
                                     ? instances->pattern[instance_of(instances, operand, read)]
                                     : LEFT_HALF | RIGHT_HALF;
      }
    }
    bit = bit << 1 | bit >> 31;
  } while (states_next(dag, tile, &states));
  for (int k = 0; k < term->rule.operands; k++) {
    const Current *operand = &dag->currents.at[term->operand[k]];
    for (int position = 0; position < tile->count; position++)
      own->forms[k].positions |= (unsigned)has_bit(operand->key.legs, tile->leg[position])
                                 << position;
    if (recipe->storage[term->operand[k]] == STORAGE_RECOMPUTED)
      own->forms[k].recomputed_terms = operand->term_count;
    own->forms[k].transverse = rule_has_momenta(term->rule) && operand->transverse;
  }
}

static bool has_one_chirality(OperandForm form) {
  return !(form.pattern & LEFT_HALF) || !(form.pattern & RIGHT_HALF);
}

/* A term that contributes, and whose spinor has one chirality, needs no projector. The product of
 * two right-handed spinors is minus that of two left-handed ones with the same components. */
static void simplify_spinors(OrderedTerm *own) {
  Rule *rule = &own->term.rule;
  OperandForm *forms = own->forms;
  if (rule->spin != SPIN_COLUMN || rule->conjugated_rows || rule->conjugated_columns)
    return;
  if (has_one_chirality(forms[0]) || (rule_joins_columns(*rule) && has_one_chirality(forms[1])))
    rule->chirality = CHIRALITY_BOTH;
  own->is_raised = rule->kind == RULE_CONTRACT &&
                   !((forms[0].pattern | forms[1].pattern) & LEFT_HALF) &&
                   !forms[0].recomputed_terms && !forms[1].recomputed_terms;
  for (int k = 0; k < 2 && own->is_raised; k++)
    forms[k].pattern >>= 4;
  own->term.factor.numerator *= own->is_raised ? -1 : 1;
}

/* Returns the sign that exchanging a and b gives, or 0 if they cannot be exchanged. */
static int exchange_sign(const Recipe *recipe, Rule rule) {
  if (!recipe->merges_shapes || !rule_joins_columns(rule) || rule.conjugated_rows ||
      rule.conjugated_columns)
    return rule_symmetry(rule);
  return rule.kind == RULE_BILINEAR ? 1 : -1;
}

static void sort_operands(const Recipe *recipe, OrderedTerm *own) {
  const int sign = exchange_sign(recipe, own->term.rule);
  const int order = memcmp(&own->forms[0], &own->forms[1], sizeof *own->forms);
  if (!sign || (order ? order < 0 : own->ranks[0] < own->ranks[1]))
    return;
  const OrderedTerm before = *own;
  for (int k = 0; k < 2; k++) {
    own->ranks[k] = before.ranks[1 - k];
    own->forms[k] = before.forms[1 - k];
    own->term.operand[k] = before.term.operand[1 - k];
  }
  own->term.factor.numerator *= sign;
  if (own->term.rule.kind == RULE_BILINEAR)
    own->term.rule.chirality = chirality_opposite(own->term.rule.chirality);
}

static int compare_terms(const void *left, const void *right) {
  const OrderedTerm *a = left;
  const OrderedTerm *b = right;
  int order = memcmp(&a->term.rule, &b->term.rule, sizeof a->term.rule);
  if (!order)
    order = memcmp(a->forms, b->forms, sizeof a->forms);
  if (!order)
    order = (a->states > b->states) - (a->states < b->states);
  for (int k = 0; k < MAX_OPERANDS && !order; k++)
    order = a->ranks[k] - b->ranks[k];
  return order ? order : a->number - b->number;
}

const OrderedTerm *term_order_find(const Recipe *recipe, int id, unsigned tile, States states) {
  const Current *currents = recipe->instances->dag->currents.at;
  const int count = currents[id].term_count;
  if (!recipe->ordered_terms[id])
    recipe->ordered_terms[id] = NEW(recipe->arena, OrderedTerm, count);
  OrderedTerm *ordered = recipe->ordered_terms[id];
  const LegList legs = term_order_of_tile(recipe, tile, 0);
  for (int t = 0; t < count; t++) {
    const Term *term = &currents[id].terms[t];
    OrderedTerm *own = &ordered[t];
    *own = (OrderedTerm){.term = *term, .number = t};
    for (int k = 0; k < term->rule.operands; k++)
      own->ranks[k] = term_order_ranks(recipe, currents[term->operand[k]].key.legs);
    if (recipe->merges_shapes) {
      describe_operands(recipe, id, &legs, states, own);
      simplify_spinors(own);
    }
    sort_operands(recipe, own);
  }
  qsort(ordered, (size_t)count, sizeof *ordered, compare_terms);
  return ordered;
}
