#include "reweight/shortcuts.h"

#include <math.h>

/* A sum that is this fraction of its terms still has eight digits. Single events have less, since
 * each card's matrix element has zeros, but their weights are then negligible. */
static const double least_remainder = 1e-7;
static const double most_cancelled_share = 1.0 / 16;

/* `members` are cards that differ only in the couplings of vertices. */
static void combine_alike(CardSet *card_set, MatrixElement *element, Arena *scratch,
                          const Integers *members) {
  const Parameters **cards = NEW(scratch, const Parameters *, members->count);
  for (int k = 0; k < members->count; k++)
    cards[k] = &element->card_plans[members->at[k]].parameters;
  const Insertions insertions = insertions_find(
      scratch, &element->process, element->card_plans[members->at[0]].trees, cards, members->count);
  const Combination *combinations = basis_find(scratch, &insertions, members->count);
  for (int k = 0; k < members->count; k++)
    for (int term = 0; term < combinations[k].count; term++) {
      const BasisTerm own = combinations[k].at[term];
      PUSH(card_set->arena, element->card_plans[members->at[k]].combination,
           (BasisTerm){members->at[own.card], own.coefficient});
    }
}

void shortcuts_find(CardSet *card_set, MatrixElement *element) {
  /* Floats have too few digits to be subtracted from each other. */
  if (card_set->options.precision != PRECISION_DOUBLE)
    return;
  Arena *scratch = &card_set->scratch;
  scratch->exhausted = card_set->arena->exhausted;
  Table kinds = {0};
  Integers *members = NEW(scratch, Integers, card_set->card_count);
  Numbers key = {0};
  for (int card = 0; card < card_set->card_count; card++) {
    const CardPlan *card_plan = &element->card_plans[card];
    if (card_plan->vanishes)
      continue;
    key.count = 0;
    PUSH(scratch, key, card_plan->owner);
    insertions_list_rest(scratch, card_plan->trees, &card_plan->parameters, &key);
    const int kind = table_intern(scratch, &kinds, key.at, sizeof *key.at * (size_t)key.count);
    PUSH(scratch, members[kind], card);
  }
  for (int kind = 0; kind < kinds.keys.count; kind++)
    if (members[kind].count > 1)
      combine_alike(card_set, element, scratch, &members[kind]);
  arena_clear(scratch);
}

bool shortcut_take(const MatrixElement *element, int card, CardValues *batch) {
  const Combination *combination = &element->card_plans[card].combination;
  double *own = batch->values[card], amplification = 0;
  memset(own, 0, sizeof *own * (size_t)batch->events);
  for (int term = 0; term < combination->count; term++) {
    const double coefficient = combination->at[term].coefficient;
    const double *other = batch->values[combination->at[term].card];
    amplification += fabs(coefficient);
#pragma omp simd
    for (int event = 0; event < batch->events; event++)
      own[event] += coefficient * other[event];
  }
  const bool is_signed = process_has_squared_orders(&element->process);
  int cancelled = 0;
  for (int event = 0; event < batch->events; event++) {
    cancelled += !(fabs(own[event]) >= least_remainder * amplification * batch->largest[event]);
    if (!is_signed && own[event] < 0)
      own[event] = 0;
  }
  return cancelled <= most_cancelled_share * batch->events;
}
