#include "sigmakin/amplitude/relations.h"

#include "sigmakin/amplitude/currents.h"
#include "sigmakin/amplitude/span.h"
#include "support/bits.h"

#include <stdlib.h>
#include <string.h>

/* Sums that do not fit in a bundle need a later phase, which pays only if there are many. */
enum { FEWEST_SEPARATE_SUMS = 12 };

enum { TERM_OPERATIONS = 4 }; /* the least that a term adds to an amplitude's real part */

typedef struct {
  int id, term_count;
  signed char order[MAX_LEGS];
} Member;

/* The currents that have one key. Relations are sought only within such a group. */
typedef ARRAY(Member) Members;

typedef struct {
  Dag *dag;
  Arena *arena;
  Terms *sums; /* for each current, the combination of others that it equals, if any */
  Bundles *bundles;
} Relations;

/* A current of bosons alone stands for its reversed order too, so its member gets whichever of the
 * two orders starts with the lower leg. */
static Member member_of(const Dag *dag, int id) {
  const Current *current = &dag->currents.at[id];
  const int last = bit_count(current->key.legs) - 1;
  const bool reversed =
      !(current->key.legs & dag->fermions) && current->order[last] < current->order[0];
  Member member = {.id = id, .term_count = current->term_count};
  for (int k = 0; k <= last; k++)
    member.order[k] = current->order[reversed ? last - k : k];
  return member;
}

/* Elimination keeps the earlier members independent. So those with the fewest terms go first, and
 * then those whose colour order starts with the lowest legs. */
static int compare_members(const void *left, const void *right) {
  const Member *a = left;
  const Member *b = right;
  if (a->term_count != b->term_count)
    return a->term_count - b->term_count;
  const int order = memcmp(a->order, b->order, sizeof a->order);
  return order ? order : a->id - b->id;
}

/* Adds the term to `vector`, after replacing each dependent operand, from number `next` on, by its
 * combination of independent currents. `products` numbers the vector's coordinates. */
static void expand_term(const Relations *relations, Term term, int next, Table *products,
                        SparseVector *vector) {
  if (next == term.rule.operands) {
    term_sort_operands(&term);
    SparseEntry entry = {0, term.factor.numerator, term.factor.denominator};
    term.factor.numerator = term.factor.denominator = 1;
    entry.index = table_intern(relations->arena, products, &term, sizeof term);
    PUSH(relations->arena, *vector, entry);
    return;
  }
  const Terms sum = relations->sums[term.operand[next]];
  if (!sum.count)
    expand_term(relations, term, next + 1, products, vector);
  for (int k = 0; k < sum.count; k++) {
    Term part = term;
    part.operand[next] = sum.at[k].operand[0];
    part.factor = factor_multiply(term.factor, sum.at[k].factor);
    expand_term(relations, part, next + 1, products, vector);
  }
}

static void join(int *label, int count, int from, int to) {
  for (int k = 0; k < count; k++)
    label[k] = label[k] == from ? to : label[k];
}

/* Fills relations->sums for the dependent members. Returns a label for each member, which is equal
 * for members that a chain of relations connects. */
static int *find_sums(Relations *relations, Members members) {
  Arena *arena = relations->arena;
  const Current *currents = relations->dag->currents.at;
  Table products = {0};
  SparseVector *vectors = NEW(arena, SparseVector, members.count);
  int *label = NEW(arena, int, members.count);
  for (int m = 0; m < members.count; m++) {
    const Current *current = &currents[members.at[m].id];
    for (int t = 0; t < current->term_count; t++)
      expand_term(relations, current->terms[t], 0, &products, &vectors[m]);
    label[m] = m;
  }
  LinearSpan span = {
      .arena = arena, .dimension = products.keys.count, .most_vectors = members.count};
  for (int m = 0; m < members.count; m++) {
    const int id = members.at[m].id;
    SparseVector parts;
    if (!span_express(&span, vectors[m], m, &parts))
      continue;
    for (const SparseEntry *part = parts.at; part < parts.at + parts.count; part++) {
      Term copy =
          term_of_rule((Rule){.kind = RULE_COPY, .spin = currents[id].key.spin, .operands = 1},
                       factor_fraction(part->numerator, part->denominator));
      copy.operand[0] = members.at[part->index].id;
      PUSH(arena, relations->sums[id], copy);
      join(label, members.count, label[part->index], label[m]);
    }
  }
  return label;
}

/* Replaces the terms of the dependent currents in one connected set by their sums, if that pays. */
static void use_sums(Relations *relations, Members linked) {
  Dag *dag = relations->dag;
  Integers ids = {0};
  int sums = 0;
  for (int m = 0; m < linked.count; m++) {
    PUSH(relations->arena, ids, linked.at[m].id);
    sums += relations->sums[linked.at[m].id].count > 0;
  }
  if (!sums)
    return;
  if (!bundle_has_room(dag, ids.at[0], linked.count - sums) && sums < FEWEST_SEPARATE_SUMS)
    return;
  for (int m = 0; m < ids.count; m++) {
    Current *current = &dag->currents.at[ids.at[m]];
    const Terms sum = relations->sums[ids.at[m]];
    if (sum.count) {
      current->terms = sum.at;
      current->term_count = sum.count;
    }
  }
  if (bundle_has_room(dag, ids.at[0], linked.count - sums)) {
    memcpy(dag->currents.at[ids.at[0]].order, linked.at[0].order, sizeof linked.at->order);
    bundle_together(dag, relations->bundles, ids);
  }
}

static void relate(Relations *relations, Members members) {
  qsort(members.at, (size_t)members.count, sizeof *members.at, compare_members);
  const int *label = find_sums(relations, members);
  Members linked = {0};
  for (int wanted = 0; wanted < members.count; wanted++) {
    linked.count = 0;
    for (int m = 0; m < members.count; m++)
      if (label[m] == wanted)
        PUSH(relations->arena, linked, members.at[m]);
    use_sums(relations, linked);
  }
}

static void relate_all(Relations *relations, const bool *reachable) {
  const Dag *dag = relations->dag;
  for (int legs = 2; legs < dag->leg_count; legs++) {
    Table keys = {0};
    Members *groups = NEW(relations->arena, Members, dag->currents.count);
    for (int id = 0; id < dag->currents.count; id++) {
      const CurrentKey key = dag->currents.at[id].key;
      if (!reachable[id] || key.kind == CURRENT_LINE || bit_count(key.legs) != legs)
        continue;
      const int group = table_intern(relations->arena, &keys, &key, sizeof key);
      PUSH(relations->arena, groups[group], member_of(dag, id));
    }
    for (int group = 0; group < keys.keys.count; group++)
      if (groups[group].count > 1)
        relate(relations, groups[group]);
  }
}

/* Returns the flows in terms of the independent amplitudes alone. `number` maps the current of each
 * of those to its new number as an amplitude. */
static BasisFlows fold_flows(const Relations *relations, const int *number) {
  const Dag *dag = relations->dag;
  BasisFlows parts = {0};
  for (int k = 0; k < dag->flows.count; k++) {
    const BasisFlow flow = dag->flows.at[k];
    const int id = dag->amplitudes.at[flow.amplitude];
    const Terms sum = relations->sums[id];
    if (!sum.count)
      PUSH(relations->arena, parts,
           (BasisFlow){flow.flow, number[id], flow.ratio, flow.leading, 0});
    for (int t = 0; t < sum.count; t++)
      PUSH(relations->arena, parts,
           (BasisFlow){flow.flow, number[sum.at[t].operand[0]],
                       factor_multiply(flow.ratio, sum.at[t].factor), flow.leading, 0});
  }
  return parts;
}

/* Folds dependent partial amplitudes into the colour matrix. The smaller matrix can have fewer
 * symmetries, so this is left undone if the colour sum would grow by as much as the amplitudes
 * save. */
static void relate_amplitudes(Relations *relations) {
  Dag *dag = relations->dag;
  Arena *arena = relations->arena;
  Member *members = NEW(arena, Member, dag->amplitudes.count);
  for (int k = 0; k < dag->amplitudes.count; k++)
    members[k] = member_of(dag, dag->amplitudes.at[k]);
  qsort(members, (size_t)dag->amplitudes.count, sizeof *members, compare_members);
  find_sums(relations, (Members){members, dag->amplitudes.count, dag->amplitudes.count});
  int *number = NEW(arena, int, dag->currents.count);
  Integers kept = {0};
  int saved_terms = 0;
  for (int k = 0; k < dag->amplitudes.count; k++) {
    const int id = dag->amplitudes.at[k];
    number[id] = relations->sums[id].count ? NO_CURRENT : kept.count;
    if (number[id] == NO_CURRENT)
      saved_terms += dag->currents.at[id].term_count;
    else
      PUSH(arena, kept, id);
  }
  if (!saved_terms)
    return;
  const ColourBasis basis = {dag_coloured_legs(dag), fold_flows(relations, number), kept.count};
  const ColourBlock *colour = colour_blocks(arena, &basis);
  if (colour_block_operations(colour) - colour_block_operations(dag->colour) >=
      TERM_OPERATIONS * saved_terms)
    return;
  for (int k = 0; k < dag->flows.count; k++)
    dag->flows.at[k].amplitude = number[dag->amplitudes.at[dag->flows.at[k].amplitude]];
  dag->amplitudes = kept;
  dag->colour = colour;
}

void relations_apply(Dag *dag, Bundles *bundles) {
  Arena *arena = dag->arena;
  const int count = dag->currents.count;
  Relations relations = {dag, arena, NEW(arena, Terms, count), bundles};
  relate_all(&relations, currents_reachable(dag));
  /* With fewer than two quark lines, the partial amplitudes of the basis are independent. */
  if (bit_count(dag_coloured_legs(dag).rows) > 1 && !request_gives(dag->request, OUTPUT_FLOWS) &&
      !dag->colour->other_rows)
    relate_amplitudes(&relations);
}
