#include "sigmakin/amplitude/common_operands.h"

#include "sigmakin/amplitude/currents.h"
#include "sigmakin/amplitude/states.h"
#include "support/bits.h"

#include <string.h>

enum { ROUNDS = 2 }; /* a sum of one operand can leave terms that differ only in another */

/* What adding an operand to a sum costs, with storing it, as a share of a vertex. */
static const double sum_cost = 0.4;

/* Terms of one current that can be replaced by fewer. Two are needed if the chiralities of a
 * fermion have different couplings. */
typedef struct {
  int current, operand;
  Integers members; /* the numbers of the terms */
  int count;
  Term replacement[2];
} Merger;

typedef struct {
  Dag *dag;
  Bundles *bundles;
  ARRAY(Merger) mergers;
  ARRAY(double) savings; /* for each current, what all the mergers that use it would save */
} Search;

static bool splits_chiralities(Rule rule, int operand) {
  return rule.kind == RULE_SLASH && operand == 1 && rule_is_plain(rule);
}

static bool differ_only_in(const Dag *dag, const Term *a, const Term *b, int operand) {
  for (int k = 0; k < a->rule.operands; k++)
    if (k != operand && a->operand[k] != b->operand[k])
      return false;
  Rule rule = b->rule;
  if (splits_chiralities(rule, operand))
    rule.chirality = a->rule.chirality;
  return !memcmp(&a->rule, &rule, sizeof rule) && !memcmp(&a->late, &b->late, sizeof a->late) &&
         dag->currents.at[a->operand[operand]].key.spin ==
             dag->currents.at[b->operand[operand]].key.spin &&
         model_strong_power(dag->model, &a->factor) == model_strong_power(dag->model, &b->factor);
}

/* Returns the sum of the members' operands that reach one chirality. */
static WeightedCurrent sum_of_operands(Dag *dag, const Merger *merger, Chirality chirality) {
  Terms copies = {0};
  bool transverse = true, is_one = true;
  Current first = {0};
  for (int m = 0; m < merger->members.count; m++) {
    const Term *term = &dag->currents.at[merger->current].terms[merger->members.at[m]];
    if (term->rule.chirality != chirality && term->rule.chirality != CHIRALITY_BOTH)
      continue;
    const int id = term->operand[merger->operand];
    if (!copies.count)
      first = dag->currents.at[id];
    Term copy = term_of_rule((Rule){.kind = RULE_COPY, .spin = first.key.spin, .operands = 1},
                             term->factor);
    copy.operand[0] = id;
    PUSH(dag->arena, copies, copy);
    transverse &= dag->currents.at[id].transverse;
    is_one &= id == copies.at[0].operand[0];
  }
  if (is_one && copies.count == 1)
    return (WeightedCurrent){copies.at[0].operand[0], copies.at[0].factor};
  if (is_one && copies.count)
    return (WeightedCurrent){NO_CURRENT, factor_fraction(1, 1)};
  const WeightedCurrent sum = current_sum(dag, first.key, first.order, copies, NULL);
  if (sum.current != NO_CURRENT)
    dag->currents.at[sum.current].transverse = transverse;
  return sum;
}

/* Returns false if the members' operands cannot be summed. */
static bool find_replacement(Dag *dag, Merger *merger) {
  const Term *terms = dag->currents.at[merger->current].terms;
  const Term *first = &terms[merger->members.at[0]];
  bool splits = false;
  for (int m = 0; m < merger->members.count; m++)
    splits |= terms[merger->members.at[m]].rule.chirality != first->rule.chirality;
  for (int side = 0; side <= splits; side++) {
    Term term = *first;
    if (splits)
      term.rule.chirality = side ? CHIRALITY_RIGHT : CHIRALITY_LEFT;
    const WeightedCurrent sum = sum_of_operands(dag, merger, term.rule.chirality);
    if (sum.current == NO_CURRENT && sum.factor.numerator)
      return false;
    if (sum.current == NO_CURRENT)
      continue;
    term.operand[merger->operand] = sum.current;
    term.factor = sum.factor;
    merger->replacement[merger->count++] = term;
  }
  return merger->count && merger->count < merger->members.count;
}

static int legs_of(const Dag *dag, int id) {
  return bit_count(dag->currents.at[id].key.legs);
}

static double states_of(const Dag *dag, int id) {
  return states_count(dag, dag->currents.at[id].key.legs);
}

static void add_merger(Search *search, Merger merger) {
  Dag *dag = search->dag;
  if (!find_replacement(dag, &merger))
    return;
  PUSH(dag->arena, search->mergers, merger);
  while (search->savings.count < dag->currents.count)
    PUSH(dag->arena, search->savings, 0);
  for (int k = 0; k < merger.count; k++) {
    const int sum = merger.replacement[k].operand[merger.operand];
    search->savings.at[sum] +=
        (dag->currents.at[sum].term_count - 1) * states_of(dag, merger.current) / merger.count;
  }
}

/* Sums of operands with few legs are the cheapest, so those are sought first. */
static void find_mergers(Search *search, int id) {
  Dag *dag = search->dag;
  const Current current = dag->currents.at[id];
  bool *taken = NEW(dag->arena, bool, current.term_count);
  for (int legs = 2; legs < legs_of(dag, id); legs++)
    for (int t = 0; t < current.term_count; t++)
      for (int k = 0; k < current.terms[t].rule.operands && !taken[t]; k++) {
        if (legs_of(dag, current.terms[t].operand[k]) != legs)
          continue;
        Merger merger = {.current = id, .operand = k};
        bool differ = false;
        for (int other = t + 1; other < current.term_count; other++)
          if (!taken[other] && differ_only_in(dag, &current.terms[t], &current.terms[other], k)) {
            if (!merger.members.count)
              PUSH(dag->arena, merger.members, t);
            PUSH(dag->arena, merger.members, other);
            differ |= current.terms[other].operand[k] != current.terms[t].operand[k];
          }
        for (int m = 0; m < merger.members.count && differ; m++)
          taken[merger.members.at[m]] = true;
        if (differ)
          add_merger(search, merger);
      }
}

static bool pays(const Search *search, const Merger *merger) {
  const Dag *dag = search->dag;
  double balance = 0;
  for (int k = 0; k < merger->count; k++) {
    const int sum = merger->replacement[k].operand[merger->operand];
    if (current_is_sum(&dag->currents.at[sum]))
      balance += search->savings.at[sum] -
                 sum_cost * dag->currents.at[sum].term_count * states_of(dag, sum);
  }
  return balance > 0;
}

static bool has_member(Integers members, int id) {
  for (int m = 0; m < members.count; m++)
    if (members.at[m] == id)
      return true;
  return false;
}

static void bundle_sum(Search *search, int id) {
  Dag *dag = search->dag;
  const Current *sum = &dag->currents.at[id];
  if (!current_is_sum(sum) || bundle_members(dag, search->bundles, id).count > 1)
    return;
  Integers members = {0};
  int independent = 0;
  for (int t = 0; t < sum->term_count; t++) {
    const Integers others = bundle_members(dag, search->bundles, sum->terms[t].operand[0]);
    if (others.count == 1 && current_is_sum(&dag->currents.at[others.at[0]]))
      return; /* its own operands are in no bundle with it */
    for (int m = 0; m < others.count; m++)
      if (!has_member(members, others.at[m])) {
        PUSH(dag->arena, members, others.at[m]);
        independent += !current_is_sum(&dag->currents.at[others.at[m]]);
      }
  }
  PUSH(dag->arena, members, id);
  if (bundle_has_room(dag, id, independent))
    bundle_together(dag, search->bundles, members);
}

/* The terms that drop out get the coefficient 0, so that the others keep their numbers for now. */
static void apply(Search *search, const Merger *merger) {
  Term *terms = search->dag->currents.at[merger->current].terms;
  for (int m = 0; m < merger->members.count; m++)
    terms[merger->members.at[m]] = m < merger->count ? merger->replacement[m] : (Term){0};
  for (int k = 0; k < merger->count; k++)
    bundle_sum(search, merger->replacement[k].operand[merger->operand]);
}

static void drop_empty_terms(Current *current) {
  int kept = 0;
  for (int t = 0; t < current->term_count; t++)
    if (current->terms[t].rule.operands)
      current->terms[kept++] = current->terms[t];
  current->term_count = kept;
}

void common_operands_factor_out(Dag *dag, Bundles *bundles) {
  for (int round = 0; round < ROUNDS; round++) {
    Search search = {.dag = dag, .bundles = bundles};
    const int count = dag->currents.count;
    const bool *reachable = currents_reachable(dag);
    for (int id = 0; id < count; id++)
      if (reachable[id] && !current_is_sum(&dag->currents.at[id]))
        find_mergers(&search, id);
    for (int k = 0; k < search.mergers.count; k++)
      if (pays(&search, &search.mergers.at[k]))
        apply(&search, &search.mergers.at[k]);
    for (int id = 0; id < count; id++)
      drop_empty_terms(&dag->currents.at[id]);
  }
}
