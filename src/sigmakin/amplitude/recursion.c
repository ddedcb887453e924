#include "sigmakin/amplitude/recursion.h"

#include "helas/propagator.h"
#include "sigmakin/amplitude/mirror.h"
#include "support/bits.h"

#include <stdlib.h>
#include <string.h>

/* A current as the input of a larger one. Several branches can share a current of the DAG, as the
 * two colour orders of two gluons do. */
typedef struct {
  QuantumNumbers numbers;
  unsigned legs;
  int subtree;
  WeightedCurrent weighted;
  LateLines late;
  bool subleading;
} Branch;

typedef ARRAY(Branch) Branches;

/* A fork, seen from the field through which its result leaves. That is NO_FIELD if it closes
 * trees. */
typedef struct {
  const Fork *fork;
  int result;
} DirectedFork;

typedef ARRAY(DirectedFork) DirectedForks;

/* One way to choose a branch for each input of a fork. The branches are sorted by their lowest
 * legs. */
typedef struct {
  const Interaction *interaction;
  Orders orders;
  int count;
  const Branch *branch[MAX_FIELDS];
} BranchChoice;

typedef struct {
  Dag *dag;
  Arena *scratch;
  const Trees *trees;
  ColouredLegs coloured;
  Branches *branches;   /* for each set of legs; none if it is too heavy */
  DirectedForks *forks; /* for each set of legs, the forks whose inputs make up that set */
  /* The rest is for the set of legs that is being worked on. */
  unsigned legs;
  bool closing, only_counts;
  double kept_choices;
  ARRAY(BranchChoice) choices;
  Contributions contributions;
  WeightedFlows colours;   /* of one vertex */
  ReferenceFlow reference; /* of one vertex, if diagrams are kept apart */
} Recursion;

/* ---- The colour, coupling and sign of one vertex */

/* Returns the sign from anticommuting fermions. By convention a current has its external fermions
 * in the order of their legs, but the vertex multiplies its branches in the order of its fields.
 * The sign is that of the permutation between the two. */
static int fermion_sign(const Recursion *recursion, const Branch *const *at, int fields) {
  unsigned before = 0;
  int swaps = 0;
  for (int field = 0; field < fields; field++) {
    const unsigned own = at[field] ? at[field]->legs & recursion->dag->fermions : 0;
    for (unsigned rest = own; rest; rest &= rest - 1)
      swaps += bit_count(before >> lowest_bit(rest));
    before |= own;
  }
  return swaps % 2 ? -1 : 1;
}

/* For single diagrams, a vertex has no colour, and its contribution is known by its subtree. */
static void add_without_colour(Recursion *recursion, Contribution contribution,
                               const Branch *const *at) {
  Dag *dag = recursion->dag;
  const Vertex *vertex = contribution.vertex;
  signed char name[MAX_LEGS] = {0};
  int branches[MAX_FIELDS], count = 0;
  for (int field = 0; field < vertex->fields; field++) {
    for (int other = 0; other < vertex->fields; other++)
      if (at[other] && (!at[field] || at[other]->legs < at[field]->legs))
        name[field]++;
    if (at[field]) {
      branches[count++] = at[field]->subtree;
      contribution.factor = factor_multiply(contribution.factor, at[field]->weighted.factor);
    }
  }
  const Factor colour = vertex_without_colour(vertex, name, &recursion->reference);
  if (!colour.numerator)
    return;
  contribution.factor = factor_scale(factor_multiply(contribution.factor, colour),
                                     fermion_sign(recursion, at, vertex->fields), 1);
  contribution.numbers.flow = flow_empty();
  contribution.numbers.strong_power =
      (signed char)model_strong_power(dag->model, &contribution.factor);
  const DiagramLine line = {recursion->legs, contribution.numbers.particle};
  contribution.subtree = subtrees_join(dag->arena, &dag->subtrees, &dag->request->process, branches,
                                       count, recursion->closing ? NULL : &line);
  PUSH(recursion->scratch, recursion->contributions, contribution);
}

/* Adds a contribution for each colour flow of the vertex, with branch at[k] on field k. The field
 * without a branch, if any, is the result. */
static void add_contributions(Recursion *recursion, const Vertex *vertex, Orders orders,
                              const Branch *const *at) {
  const Model *model = recursion->dag->model;
  Contribution contribution = {
      .numbers.orders = orders, .vertex = vertex, .result = NO_FIELD, .factor = vertex->coupling};
  const Flow *flows[MAX_FIELDS] = {0};
  for (int field = 0; field < vertex->fields; field++) {
    if (at[field]) {
      flows[field] = &at[field]->numbers.flow;
      contribution.current[field] = at[field]->weighted.current;
    } else {
      contribution.result = field;
      contribution.numbers.particle =
          (unsigned char)model->particles[vertex->particle[field]].antiparticle;
    }
  }
  if (dag_has_diagrams(recursion->dag)) {
    add_without_colour(recursion, contribution, at);
    return;
  }
  flow_through_vertex(recursion->dag->arena, vertex, contribution.result, flows,
                      recursion->coloured.chains, &recursion->colours);
  const WeightedFlow *colours = recursion->colours.at;
  const int count = recursion->colours.count;
  if (!count)
    return;
  for (int field = 0; field < vertex->fields; field++)
    if (at[field]) {
      contribution.factor = factor_multiply(contribution.factor, at[field]->weighted.factor);
      contribution.subleading |= at[field]->subleading;
      for (int k = 0; k < at[field]->late.count; k++)
        late_lines_add(&contribution.late, at[field]->late.line[k]);
    }
  contribution.numbers.strong_power = (signed char)model_strong_power(model, &contribution.factor);
  const int sign = fermion_sign(recursion, at, vertex->fields);
  for (int k = 0; k < count; k++) {
    if (recursion->closing && !request_gives(recursion->dag->request, OUTPUT_FLOWS) &&
        !basis_keeps(recursion->coloured, &colours[k].flow))
      continue;
    Contribution coloured = contribution;
    coloured.numbers.flow = colours[k].flow;
    coloured.subleading |= colours[k].denominator % COLOURS == 0;
    coloured.factor = factor_scale(contribution.factor, sign * (int)colours[k].numerator,
                                   (int)colours[k].denominator);
    PUSH(recursion->scratch, recursion->contributions, coloured);
  }
}

/* Assigns the branches, from number `next` on, to the vertex's free fields in every way that fits
 * their particles. A Vertex is a term of the Lagrangian, and this sum makes it a Feynman rule. One
 * that is a rule already takes only the first assignment. */
static void assign_fields(Recursion *recursion, const BranchChoice *choice, const Vertex *vertex,
                          const Branch **at, int next) {
  if (next == choice->count) {
    add_contributions(recursion, vertex, choice->orders, at);
    return;
  }
  for (int field = 0; field < vertex->fields; field++)
    if (!at[field] && vertex->particle[field] == choice->branch[next]->numbers.particle) {
      at[field] = choice->branch[next];
      assign_fields(recursion, choice, vertex, at, next + 1);
      at[field] = NULL;
      if (vertex->is_rule)
        return;
    }
}

/* ---- Walking the forks */

/* Keeps the choice if some diagram of the process has its coupling orders. The orders of a complete
 * decay are checked against its own limits and then reset, since the decay counts as a leg. Of
 * a whole diagram's orders, those that have a squared order are kept. */
static void keep_if_needed(Recursion *recursion, DirectedFork directed, BranchChoice choice) {
  const Process *process = &recursion->dag->request->process;
  const int stage = process_stage_of(process, recursion->legs, false);
  if (process->stages[stage].legs == recursion->legs) {
    if (!trees_stage_has(recursion->trees, stage, choice.orders))
      return;
    choice.orders = stage_squared_part(&process->stages[stage], choice.orders);
  } else {
    const int line =
        process->model->particles[directed.fork->particle[directed.result]].antiparticle;
    if (!trees_allow_orders(recursion->trees, recursion->legs, line, choice.orders))
      return;
  }
  recursion->kept_choices++;
  if (!recursion->only_counts)
    PUSH(recursion->scratch, recursion->choices, choice);
}

/* Tries, on each of the fork's inputs from `field` on, every branch that has the input's legs and
 * particle. */
static void choose_branches(Recursion *recursion, DirectedFork directed, int field,
                            BranchChoice choice) {
  const Fork *fork = directed.fork;
  field += field == directed.result;
  if (field == fork->fields) {
    keep_if_needed(recursion, directed, choice);
    return;
  }
  const Branches branches = recursion->branches[fork->legs[field]];
  for (int k = 0; k < branches.count; k++) {
    if (branches.at[k].numbers.particle != fork->particle[field])
      continue;
    BranchChoice longer = choice;
    longer.orders = orders_add(longer.orders, branches.at[k].numbers.orders);
    int place = longer.count++;
    for (; place && lowest_bit(longer.branch[place - 1]->legs) > lowest_bit(fork->legs[field]);
         place--)
      longer.branch[place] = longer.branch[place - 1];
    longer.branch[place] = &branches.at[k];
    choose_branches(recursion, directed, field + 1, longer);
  }
}

/* This order decides how the currents are numbered, and so the text of the kernel. It depends on
 * the branches and vertices alone, and not on the order in which trees.c found the forks. */
static int compare_choices(const void *left, const void *right) {
  const BranchChoice *a = left, *b = right;
  for (int k = 0; k < a->count && k < b->count; k++)
    if (a->branch[k]->legs != b->branch[k]->legs)
      return a->branch[k]->legs > b->branch[k]->legs ? -1 : 1;
    else if (a->branch[k] != b->branch[k])
      return a->branch[k] < b->branch[k] ? -1 : 1;
  const Vertex *first = a->interaction->terms.at[0], *second = b->interaction->terms.at[0];
  return (first > second) - (first < second);
}

static int compare_numbers(const void *left, const void *right) {
  const Contribution *a = left;
  const Contribution *b = right;
  if (a->subtree != b->subtree)
    return a->subtree - b->subtree;
  const size_t bytes = offsetof(QuantumNumbers, orders) + sizeof(Orders);
  const int order = memcmp(&a->numbers, &b->numbers, bytes);
  return order ? order : memcmp(&a->late, &b->late, sizeof a->late);
}

static void choose_for_fork(Recursion *recursion, DirectedFork directed) {
  const Fork *fork = directed.fork;
  if (fork->fields <= recursion->dag->most_fields)
    choose_branches(recursion, directed, 0,
                    (BranchChoice){.interaction = fork->interaction, .orders = fork->orders});
}

static void find_contributions(Recursion *recursion, unsigned legs) {
  recursion->legs = legs;
  recursion->choices.count = recursion->contributions.count = 0;
  for (int k = 0; k < recursion->forks[legs].count; k++)
    choose_for_fork(recursion, recursion->forks[legs].at[k]);
  if (recursion->choices.count)
    qsort(recursion->choices.at, (size_t)recursion->choices.count, sizeof(BranchChoice),
          compare_choices);
  for (int k = 0; k < recursion->choices.count; k++) {
    const BranchChoice *choice = &recursion->choices.at[k];
    recursion->reference.is_chosen = false;
    for (int term = 0; term < choice->interaction->terms.count; term++)
      assign_fields(recursion, choice, choice->interaction->terms.at[term],
                    (const Branch *[MAX_FIELDS]){0}, 0);
  }
  if (recursion->contributions.count)
    qsort(recursion->contributions.at, (size_t)recursion->contributions.count, sizeof(Contribution),
          compare_numbers);
}

int contributions_group_end(Contributions contributions, int first) {
  int end = first;
  while (end < contributions.count &&
         !compare_numbers(&contributions.at[first], &contributions.at[end]))
    end++;
  return end;
}

bool contributions_are_subleading(Contributions contributions, int first, int end) {
  while (first < end && contributions.at[first].subleading)
    first++;
  return first == end;
}

/* ---- Currents */

static Gauge gauge_of(const Dag *dag, int particle, unsigned legs) {
  const Process *process = &dag->request->process;
  if (dag->model->particles[particle].role != ROLE_PHOTON || !dag->request->widths.axial_photons)
    return GAUGE_USUAL;
  if (is_photon_source(process, legs))
    return GAUGE_AXIAL_FROM_PAIR;
  const unsigned others = ((1U << dag->leg_count) - 1) & ~legs;
  return is_photon_source(process, others) ? GAUGE_AXIAL_FROM_REST : GAUGE_USUAL;
}

static CurrentKey propagated_key(const Dag *dag, int id, unsigned legs) {
  const Particle *particle = &dag->model->particles[id];
  const Process *process = &dag->request->process;
  const Stage *stage = &process->stages[process_stage_of(process, legs, false)];
  CurrentKey key = {.kind = CURRENT_PROPAGATED,
                    .spin = particle->spin,
                    .legs = legs,
                    .mass = dag_nonzero(dag, particle->mass),
                    .width = dag_nonzero(dag, particle->width),
                    .gauge = gauge_of(dag, id, legs),
                    .helicities = stage->legs == legs ? stage->helicities : 0,
                    .custom = particle->propagator ? 1 + smaller(id, particle->antiparticle) : 0};
  if (particle_set_has(&dag->request->veto.particles, id) && process_vetoes(process, legs, id))
    key.vetoed = 1 + particle->width;
  if ((key.mass == PARAMETER_NONE && !key.custom) ||
      !widths_keep(&dag->request->widths, &dag->request->process, legs, id))
    key.width = PARAMETER_NONE;
  return key;
}

/* Builds all currents of one set of legs. */
static void grow_branches(Recursion *recursion, unsigned legs) {
  Dag *dag = recursion->dag;
  find_contributions(recursion, legs);
  const Contributions contributions = recursion->contributions;
  Terms terms = {0};
  for (int first = 0, end = 0; first < contributions.count; first = end) {
    end = contributions_group_end(contributions, first);
    terms.count = 0;
    const CurrentKey key = propagated_key(dag, contributions.at[first].numbers.particle, legs);
    for (const Contribution *j = contributions.at + first; j < contributions.at + end; j++)
      PUSH(dag->arena, terms,
           term_for_field(dag, key, j->vertex, j->result, j->current, j->factor));
    Branch branch = {.numbers = contributions.at[first].numbers,
                     .legs = legs,
                     .subtree = contributions.at[first].subtree,
                     .late = contributions.at[first].late,
                     .subleading = contributions_are_subleading(contributions, first, end)};
    const Particle *particle = &dag->model->particles[branch.numbers.particle];
    signed char order[MAX_LEGS] = {0};
    flow_order(&branch.numbers.flow, legs, order);
    branch.weighted = current_sum(dag, key, order, terms, NULL);
    branch.weighted.factor.numerator *= propagator_sign(particle->spin);
    if (branch.weighted.current == NO_CURRENT)
      continue;
    const Current *current = &dag->currents.at[branch.weighted.current];
    if (dag->late_widths && current->key.width != PARAMETER_NONE)
      late_lines_add(&branch.late, current->line);
    PUSH(dag->arena, recursion->branches[legs], branch);
  }
}

static int weigh(const int *weight, unsigned legs) {
  int sum = 0;
  for (; legs; legs &= legs - 1)
    sum += weight[lowest_bit(legs)];
  return sum;
}

/* Lists the forks by the set of legs that they join. A fork is listed once with each of its fields
 * as the result, and once more, under all legs, as a closing vertex. */
static DirectedForks *sort_forks(Arena *arena, const Trees *trees) {
  DirectedForks *forks = NEW(arena, DirectedForks, trees->all + 1);
  for (const Fork *fork = trees->forks.at; fork < trees->forks.at + trees->forks.count; fork++)
    for (int result = NO_FIELD; result < fork->fields; result++) {
      const unsigned legs = trees->all & ~(result == NO_FIELD ? 0 : fork->legs[result]);
      PUSH(arena, forks[legs], (DirectedFork){fork, result});
    }
  return forks;
}

static Recursion grow_currents(Dag *dag, Arena *scratch, const Trees *trees,
                               const int weight[MAX_LEGS]) {
  const unsigned all = trees->all;
  Recursion recursion = {.dag = dag,
                         .scratch = scratch,
                         .trees = trees,
                         .coloured = dag_coloured_legs(dag),
                         .branches = NEW(dag->arena, Branches, all + 1),
                         .forks = sort_forks(dag->arena, trees)};
  for (int leg = 0; leg < dag->leg_count; leg++) {
    const int particle = dag->legs[leg].particle;
    const Branch branch = {.numbers = {.flow = flow_of_leg(leg, dag_particle(dag, leg)),
                                       .particle = (unsigned char)particle},
                           .legs = 1U << leg,
                           .weighted = {current_external(dag, leg), factor_fraction(1, 1)}};
    PUSH(dag->arena, recursion.branches[1U << leg], branch);
  }
  for (unsigned legs = 1; legs < all; legs++)
    /* Subsets come before their supersets. A decay always passes the test of weight. */
    if (bit_count(legs) > 1 && 2 * weigh(weight, legs) < weigh(weight, all))
      grow_branches(&recursion, legs);
  recursion.closing = true;
  return recursion;
}

Contributions recursion_run(Dag *dag, Arena *scratch, const Trees *trees,
                            const int weight[MAX_LEGS]) {
  Recursion recursion = grow_currents(dag, scratch, trees, weight);
  find_contributions(&recursion, trees->all);
  return recursion.contributions;
}

/* Past some millions, the forks that are left are taken to be like those so far. */
double recursion_count_closings(Dag *dag, const Trees *trees, const int weight[MAX_LEGS]) {
  enum { MOST_COUNTED = 5000000 };
  Recursion recursion = grow_currents(dag, dag->arena, trees, weight);
  const DirectedForks forks = recursion.forks[trees->all];
  recursion.legs = trees->all;
  recursion.only_counts = true;
  recursion.kept_choices = 0;
  int done = 0;
  while (done < forks.count && recursion.kept_choices < MOST_COUNTED)
    choose_for_fork(&recursion, forks.at[done++]);
  return done ? recursion.kept_choices * forks.count / done : 0;
}
