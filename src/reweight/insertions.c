#include "reweight/insertions.h"

/* ---- Propagators */

static ParticleSet all_lines(const Trees *trees) {
  ParticleSet lines = {0};
  for (unsigned legs = 0; legs <= trees->all; legs++)
    particle_set_add_all(&lines, &trees->lines[legs]);
  return lines;
}

static double value_or_zero(const Parameters *parameters, FormulaEvaluator *evaluator,
                            ParameterId id) {
  if (id == PARAMETER_NONE)
    return 0;
  const Factor factor = factor_with(factor_fraction(1, 1), id, 1);
  return (double)parameters_factor(parameters, evaluator, &factor);
}

void insertions_list_rest(Arena *arena, const Trees *trees, const Parameters *parameters,
                          Numbers *rest) {
  const Model *model = trees->model;
  FormulaEvaluator evaluator = {.values = parameters->value};
  PUSH(arena, *rest, value_or_zero(parameters, &evaluator, model->alpha_s));
  const ParticleSet lines = all_lines(trees);
  for (int id = -1; particle_set_next(&lines, &id);) {
    const Particle *particle = &model->particles[id];
    PUSH(arena, *rest, value_or_zero(parameters, &evaluator, particle->mass));
    PUSH(arena, *rest, value_or_zero(parameters, &evaluator, particle->width));
    for (int k = 0; particle->propagator && k < particle->propagator->coupling_count; k++)
      PUSH(arena, *rest, value_or_zero(parameters, &evaluator, particle->propagator->couplings[k]));
  }
}

/* ---- Vertices */

static int coupling_number(Arena *arena, Table *couplings, const Vertex *term) {
  const Factor powers = factor_with_powers_of(factor_fraction(1, 1), &term->coupling);
  return table_intern(arena, couplings, &powers, sizeof powers);
}

/* The most insertions in the subtrees that have certain orders. */
typedef struct {
  Orders orders;
  int insertions;
} Subtree;

typedef ARRAY(Subtree) Subtrees;

typedef struct {
  Arena *arena;
  const Process *process;
  const Trees *trees;
  Subtrees *subtrees[LEG_SETS]; /* by set of legs, and then by particle, as in trees.c */
  int degree;
} InsertionCounter;

static Subtrees *subtrees_of(InsertionCounter *counter, unsigned legs, int particle) {
  if (!counter->subtrees[legs])
    counter->subtrees[legs] = NEW(counter->arena, Subtrees, counter->trees->model->particle_count);
  Subtrees *subtrees = &counter->subtrees[legs][particle];
  if (bit_count(legs) == 1 && !subtrees->count)
    PUSH(counter->arena, *subtrees, (Subtree){0});
  return subtrees;
}

/* The orders decide which subtrees can join: with NP=1, two insertions are in no diagram, although
 * each vertex has one in some diagram. */
static void record(InsertionCounter *counter, const Fork *fork, Subtree made) {
  const Trees *trees = counter->trees;
  const unsigned legs = trees->all & ~fork->legs[0];
  const int stage = process_stage_of(counter->process, legs, false);
  if (legs == (counter->process->stages[stage].legs & trees->branch_legs)) {
    if (!trees_stage_has(trees, stage, made.orders))
      return;
    made.orders = (Orders){0};
  }
  if (legs == trees->branch_legs)
    counter->degree = larger(counter->degree, made.insertions);
  Subtrees *known =
      subtrees_of(counter, legs, trees->model->particles[fork->particle[0]].antiparticle);
  for (int k = 0; k < known->count; k++)
    if (orders_equal(known->at[k].orders, made.orders)) {
      known->at[k].insertions = larger(known->at[k].insertions, made.insertions);
      return;
    }
  PUSH(counter->arena, *known, made);
}

static void join_branches(InsertionCounter *counter, const Fork *fork, int field, Subtree sum) {
  if (field == fork->fields) {
    record(counter, fork, sum);
    return;
  }
  const Subtrees *branch = subtrees_of(counter, fork->legs[field], fork->particle[field]);
  for (int k = 0; k < branch->count; k++)
    join_branches(counter, fork, field + 1,
                  (Subtree){orders_add(sum.orders, branch->at[k].orders),
                            sum.insertions + branch->at[k].insertions});
}

static int find_degree(Arena *arena, const Process *process, const Trees *trees, Table *couplings,
                       const bool *differs) {
  InsertionCounter counter = {.arena = arena, .process = process, .trees = trees};
  for (const Fork *fork = trees->forks.at; fork < trees->forks.at + trees->forks.count; fork++) {
    bool is_insertion = false;
    for (int k = 0; k < fork->interaction->terms.count; k++)
      is_insertion |= differs[coupling_number(arena, couplings, fork->interaction->terms.at[k])];
    join_branches(&counter, fork, 1, (Subtree){fork->orders, is_insertion});
  }
  return counter.degree;
}

Insertions insertions_find(Arena *arena, const Process *process, const Trees *trees,
                           const Parameters *const *cards, int card_count) {
  Table couplings = {0};
  for (const Fork *fork = trees->forks.at; fork < trees->forks.at + trees->forks.count; fork++)
    for (int k = 0; k < fork->interaction->terms.count; k++)
      coupling_number(arena, &couplings, fork->interaction->terms.at[k]);
  const int all = couplings.keys.count;
  long double *values = NEW(arena, long double, (size_t)card_count *(size_t)all);
  bool *differs = NEW(arena, bool, all);
  for (int card = 0; card < card_count; card++) {
    FormulaEvaluator evaluator = {.values = cards[card]->value};
    for (int k = 0; k < all; k++) {
      values[card * all + k] =
          parameters_factor(cards[card], &evaluator, couplings.keys.at[k].data);
      differs[k] |= values[card * all + k] != values[k];
    }
  }
  int kept = 0;
  for (int k = 0; k < card_count * all; k++)
    if (differs[k % all])
      values[kept++] = values[k];
  return (Insertions){kept / card_count, values,
                      find_degree(arena, process, trees, &couplings, differs)};
}
