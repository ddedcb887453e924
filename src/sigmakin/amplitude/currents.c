#include "sigmakin/amplitude/currents.h"

#include "support/bits.h"

#include <stdlib.h>
#include <string.h>

/* For a current without terms, which its key identifies. */
static int intern(Dag *dag, const Current *current) {
  const int id = table_intern(dag->arena, &dag->known, &current->key, sizeof current->key);
  if (id == dag->currents.count)
    PUSH(dag->arena, dag->currents, *current);
  return id;
}

/* Returns the line that belongs to a leg or a propagator. */
static int intern_line(Dag *dag, CurrentKey owner) {
  const bool is_leg = owner.kind == CURRENT_EXTERNAL;
  const Current line = {.key = {.kind = CURRENT_LINE,
                                .spin = SPIN_VECTOR,
                                .legs = owner.legs,
                                .mass = is_leg ? PARAMETER_NONE : owner.mass,
                                .width = owner.width,
                                .vetoed = owner.vetoed,
                                .custom = owner.custom},
                        .line = NO_CURRENT};
  return intern(dag, &line);
}

int current_external(Dag *dag, int leg) {
  const Particle *particle = dag_particle(dag, leg);
  CurrentKey key = massless_key(CURRENT_EXTERNAL, particle->spin, 1U << leg);
  key.mass = dag_nonzero(dag, particle->mass);
  const Current external = {.key = key,
                            .line = intern_line(dag, key),
                            .transverse = particle->spin == SPIN_VECTOR,
                            .order = {(signed char)leg}};
  return intern(dag, &external);
}

Term term_of_rule(Rule rule, Factor factor) {
  Term term = {.rule = rule, .factor = factor};
  for (int k = 0; k < MAX_OPERANDS; k++)
    term.operand[k] = NO_CURRENT;
  return term;
}

static void mark_conjugated(Rule *rule, int bit, Spin spin) {
  *(spin == SPIN_ROW ? &rule->conjugated_rows : &rule->conjugated_columns) |= (uint8_t)(1U << bit);
}

Term term_for_field(const Dag *dag, CurrentKey key, const Vertex *vertex, int result,
                    const int current[MAX_FIELDS], Factor factor) {
  int field[MAX_OPERANDS] = {0};
  Term term = term_of_rule(rule_for_field(vertex, result, field), factor);
  for (int k = 0; k < term.rule.operands; k++) {
    term.operand[k] = current[field[k]];
    const Spin spin = dag->currents.at[term.operand[k]].key.spin;
    if (spin != vertex->spin[field[k]])
      mark_conjugated(&term.rule, k, spin);
  }
  term.rule.keeps_antisymmetric =
      key.spin == SPIN_TWO && dag->model->particles[vertex->particle[result]].propagator;
  const Spin natural = spin_conjugate(vertex->spin[result]);
  if (key.spin != natural) {
    mark_conjugated(&term.rule, MAX_OPERANDS, natural);
    /* An amputated current takes the conjugation over from the spinor that it is contracted with,
     * and C is antisymmetric. Before a propagator, exchanging two fermions undoes that sign. */
    term.factor.numerator *= key.kind == CURRENT_AMPUTATED ? -1 : 1;
  }
  return term;
}

static void sort_pair(Term *term, int k, int sign) {
  if (term->operand[k] < term->operand[k + 1])
    return;
  const int first = term->operand[k];
  term->operand[k] = term->operand[k + 1];
  term->operand[k + 1] = first;
  term->factor.numerator *= sign;
}

void term_sort_operands(Term *term) {
  const int symmetry = rule_symmetry(term->rule);
  const bool two_scalars = term->rule.kind == RULE_SCALE && term->rule.operands == 3;
  if (symmetry)
    sort_pair(term, 0, symmetry);
  if (two_scalars)
    sort_pair(term, 1, 1);
  if (two_scalars && symmetry)
    sort_pair(term, 0, 1);
}

static int compare_terms(const void *left, const void *right) {
  const Term *a = left;
  const Term *b = right;
  const int order = memcmp(a, b, offsetof(Term, factor));
  return order ? order : factor_compare_powers(&a->factor, &b->factor);
}

/* Sorts the terms, adds up like ones, and drops those that cancel. Returns how many are left. */
static int merge_terms(Terms terms) {
  for (int k = 0; k < terms.count; k++)
    term_sort_operands(&terms.at[k]);
  qsort(terms.at, (size_t)terms.count, sizeof *terms.at, compare_terms);
  int kept = 0;
  for (int k = 0; k < terms.count; k++) {
    if (kept && !compare_terms(&terms.at[kept - 1], &terms.at[k]))
      terms.at[kept - 1].factor = factor_add(terms.at[kept - 1].factor, terms.at[k].factor);
    else
      terms.at[kept++] = terms.at[k];
    kept -= !terms.at[kept - 1].factor.numerator;
  }
  return kept;
}

/* Whether `a` is a better leading term than `b`. The operands' numbers play no part, so that
 * currents that differ by a permutation of legs are normalised alike, and can share code. */
static bool leads(const Term *a, const Term *b) {
  int order = memcmp(&a->rule, &b->rule, sizeof a->rule);
  if (!order)
    order = factor_compare_powers(&a->factor, &b->factor);
  if (order)
    return order < 0;
  return llabs((long long)a->factor.numerator * b->factor.denominator) >
         llabs((long long)b->factor.numerator * a->factor.denominator);
}

/* Whether p.J = 0, which lets vertices and propagators drop terms. That holds for the vector
 * current of two massless external fermions. It also holds for one of gluons alone that has only
 * the vertices of QCD, unless it has only some of its diagrams. That is so with a decay among its
 * legs, with a condition on s-channels, and if diagrams are kept apart. */
static bool is_conserved(const Dag *dag, const Current *current) {
  const CurrentKey key = current->key;
  bool gluons = key.mass == PARAMETER_NONE && !dag_has_diagrams(dag);
  bool massless_pair = bit_count(key.legs) == 2;
  for (const Term *term = current->terms; term < current->terms + current->term_count; term++) {
    massless_pair &= term->rule.kind == RULE_BILINEAR;
    gluons &= term->rule.kind == RULE_CUBIC || term->rule.kind == RULE_QUARTIC;
    for (int k = 0; k < term->rule.operands; k++)
      gluons &= dag->currents.at[term->operand[k]].transverse;
  }
  for (int leg = 0; leg < dag->leg_count; leg++)
    if (has_bit(key.legs, leg)) {
      gluons &= dag_particle(dag, leg)->role == ROLE_GLUON;
      massless_pair &= dag->legs[leg].kind == EXTERNAL_MASSLESS_FERMION;
    }
  const Process *process = &dag->request->process;
  for (int stage = CORE_STAGE + 1; stage < process->stage_count; stage++)
    gluons &= process->stages[stage].legs == key.legs || (process->stages[stage].legs & ~key.legs);
  for (int stage = CORE_STAGE; stage < process->stage_count; stage++)
    gluons &= !s_channels_select_diagrams(&process->stages[stage].s_channels);
  return key.spin == SPIN_VECTOR && key.gauge == GAUGE_USUAL && !key.custom &&
         (gluons || massless_pair);
}

WeightedCurrent current_sum(Dag *dag, CurrentKey key, const signed char order[MAX_LEGS],
                            Terms terms, const Factor *powers) {
  const int count = terms.count ? merge_terms(terms) : 0;
  if (!count)
    return (WeightedCurrent){.current = NO_CURRENT};
  const Term *lead = terms.at;
  for (int k = 1; k < count; k++)
    if (leads(&terms.at[k], lead))
      lead = &terms.at[k];
  Factor scale = model_dimensionless(dag->model, factor_magnitude(lead->factor));
  for (int k = 0; k < count; k++)
    scale = factor_with_common_powers(scale, &terms.at[k].factor, FIRST_COUPLING);
  if (powers)
    scale = factor_with_powers_of(scale, powers);

  /* J and -J must be found as the same current. So the key for the lookup has the sign that makes
   * its first term positive, while the stored current keeps the sign with which it was first
   * built. */
  const int sign = terms.at[0].factor.numerator < 0 ? -1 : 1;
  const size_t bytes = sizeof key + sizeof(Term) * (size_t)count;
  CurrentKey *identity = arena_allocate(dag->scratch, bytes);
  Term *unsigned_terms = (Term *)(identity + 1);
  *identity = key;
  for (int k = 0; k < count; k++) {
    unsigned_terms[k] = terms.at[k];
    unsigned_terms[k].factor = factor_divide(terms.at[k].factor, scale);
    unsigned_terms[k].factor.numerator *= sign;
  }
  Current current = {.key = key, .line = NO_CURRENT, .terms = unsigned_terms, .term_count = count};
  memcpy(current.order, order, sizeof current.order);
  if (key.kind == CURRENT_PROPAGATED) {
    current.line = intern_line(dag, key);
    current.transverse = is_conserved(dag, &current);
  }
  const int id = table_intern(dag->arena, &dag->known, identity, bytes);
  if (id == dag->currents.count) {
    current.terms = arena_copy(dag->arena, unsigned_terms, sizeof(Term) * (size_t)count);
    for (int k = 0; k < count; k++)
      current.terms[k].factor.numerator *= sign;
    PUSH(dag->arena, dag->currents, current);
  }
  arena_clear(dag->scratch);
  const int kept_sign = dag->currents.at[id].terms[0].factor.numerator < 0 ? -1 : 1;
  return (WeightedCurrent){id, factor_scale(scale, sign * kept_sign, 1)};
}

static void reach(const Dag *dag, int id, bool *reachable) {
  if (id == NO_CURRENT || reachable[id])
    return;
  reachable[id] = true;
  const Current *current = &dag->currents.at[id];
  reach(dag, current->line, reachable);
  for (int t = 0; t < current->term_count; t++)
    for (int k = 0; k < current->terms[t].rule.operands; k++)
      reach(dag, current->terms[t].operand[k], reachable);
}

bool *currents_reachable(const Dag *dag) {
  bool *reachable = NEW(dag->arena, bool, dag->currents.count);
  for (int k = 0; k < dag->amplitudes.count; k++)
    reach(dag, dag->amplitudes.at[k], reachable);
  return reachable;
}
