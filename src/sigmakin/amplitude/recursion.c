#include "sigmakin/amplitude/recursion.h"

#include "helas/propagator.h"
#include "sigmakin/amplitude/mirror.h"
#include "support/bits.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  Channel channel;
  unsigned legs;
  Multiple multiple;
  LateLines late;
  bool subleading;
} Branch;

typedef ARRAY(Branch) Branches;

/* A fork with the field through which its result leaves, or NO_FIELD if it closes the trees. */
typedef struct {
  const Fork *fork;
  int result;
} DirectedFork;

typedef ARRAY(DirectedFork) DirectedForks;

/* An interaction with a branch for each of its inputs, in the order of their lowest legs. */
typedef struct {
  const Interaction *interaction;
  Orders orders;
  int count;
  const Branch *branch[MAX_FIELDS];
} Attachment;

typedef struct {
  Dag *dag;
  const Trees *trees;
  ColouredLegs coloured;
  Branches *branches;   /* of each set of legs; none for a set that is too heavy */
  DirectedForks *forks; /* of each set of legs: those that join exactly these legs */
  /* For the set of legs in hand. */
  unsigned legs;
  bool closing;
  ARRAY(Attachment) attachments;
  Junctions junctions;
} Recursion;

/* ---- Junctions: the colour, coupling and sign of one vertex */

/* Currents keep their fermions in the order of the legs; a vertex takes them field by field. */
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

static void add_junctions(Recursion *recursion, const Vertex *vertex, Orders orders, const Branch *const *at) {
  const Model *model = recursion->dag->model;
  Junction junction = {.channel.orders = orders, .vertex = vertex, .result = NO_FIELD, .factor = vertex->coupling};
  const Flow *flows[MAX_FIELDS] = {0};
  for (int field = 0; field < vertex->fields; field++) {
    if (at[field]) {
      flows[field] = &at[field]->channel.flow;
      junction.current[field] = at[field]->multiple.current;
    } else {
      junction.result = field;
      junction.channel.particle = (unsigned char)model->particles[vertex->particle[field]].antiparticle;
    }
  }
  WeightedFlow colours[2];
  const int count = flow_through_vertex(vertex, junction.result, flows, colours);
  if (!count)
    return;
  for (int field = 0; field < vertex->fields; field++)
    if (at[field]) {
      junction.factor = factor_multiply(junction.factor, at[field]->multiple.factor);
      junction.subleading |= at[field]->subleading;
      for (int k = 0; k < at[field]->late.count; k++)
        late_lines_add(&junction.late, at[field]->late.line[k]);
    }
  junction.channel.strong_power = (signed char)model_strong_power(model, &junction.factor);
  const int sign = fermion_sign(recursion, at, vertex->fields);
  for (int k = 0; k < count; k++) {
    if (recursion->closing && !request_gives(recursion->dag->request, OUTPUT_FLOWS) &&
        !basis_keeps(recursion->coloured, &colours[k].flow))
      continue;
    Junction coloured = junction;
    coloured.channel.flow = colours[k].flow;
    coloured.subleading |= colours[k].denominator % COLOURS == 0;
    coloured.factor =
        factor_scale(junction.factor, sign * colours[k].numerator, colours[k].denominator);
    PUSH(recursion->dag->arena, recursion->junctions, coloured);
  }
}

/* Hands the branches, from number `next` on, to the vertex's free fields in every way. */
static void assign_fields(Recursion *recursion, const Attachment *attachment, const Vertex *vertex,
                          const Branch **at, int next) {
  if (next == attachment->count) {
    add_junctions(recursion, vertex, attachment->orders, at);
    return;
  }
  for (int field = 0; field < vertex->fields; field++)
    if (!at[field] && vertex->particle[field] == attachment->branch[next]->channel.particle) {
      at[field] = attachment->branch[next];
      assign_fields(recursion, attachment, vertex, at, next + 1);
      at[field] = NULL;
    }
}

/* ---- Walking the forks */

/* Keeps the attachment if a diagram has its orders. A finished decay counts as a leg, with none. */
static void keep_if_needed(Recursion *recursion, DirectedFork directed, Attachment attachment) {
  const Process *process = &recursion->dag->request->process;
  const int stage = process_stage_of(process, recursion->legs, false);
  if (process->stages[stage].legs == recursion->legs) {
    if (!trees_stage_has(recursion->trees, stage, attachment.orders))
      return;
    attachment.orders = (Orders){0};
  } else {
    const int line = process->model->particles[directed.fork->particle[directed.result]].antiparticle;
    if (!trees_allow_orders(recursion->trees, recursion->legs, line, attachment.orders))
      return;
  }
  PUSH(recursion->dag->arena, recursion->attachments, attachment);
}

/* Gives the fork's inputs, from `field` on, each branch that has their legs and particle. */
static void attach(Recursion *recursion, DirectedFork directed, int field, Attachment attachment) {
  const Fork *fork = directed.fork;
  field += field == directed.result;
  if (field == fork->fields) {
    keep_if_needed(recursion, directed, attachment);
    return;
  }
  const Branches branches = recursion->branches[fork->legs[field]];
  for (int k = 0; k < branches.count; k++) {
    if (branches.at[k].channel.particle != fork->particle[field])
      continue;
    Attachment longer = attachment;
    longer.orders = orders_add(longer.orders, branches.at[k].channel.orders);
    int place = longer.count++;
    for (; place && lowest_bit(longer.branch[place - 1]->legs) > lowest_bit(fork->legs[field]);
         place--)
      longer.branch[place] = longer.branch[place - 1];
    longer.branch[place] = &branches.at[k];
    attach(recursion, directed, field + 1, longer);
  }
}

/* An order that depends on the legs alone, and not on the leg towards which the trees grew. It
 * decides in which order currents are made, and so what the kernel looks like. */
static int compare_attachments(const void *left, const void *right) {
  const Attachment *a = left, *b = right;
  for (int k = 0; k < a->count && k < b->count; k++)
    if (a->branch[k]->legs != b->branch[k]->legs)
      return a->branch[k]->legs > b->branch[k]->legs ? -1 : 1;
    else if (a->branch[k] != b->branch[k])
      return a->branch[k] < b->branch[k] ? -1 : 1;
  const Vertex *first = a->interaction->terms.at[0], *second = b->interaction->terms.at[0];
  return (first > second) - (first < second);
}

static int compare_channels(const void *left, const void *right) {
  const Junction *a = left;
  const Junction *b = right;
  const int order = memcmp(&a->channel, &b->channel, sizeof a->channel);
  return order ? order : memcmp(&a->late, &b->late, sizeof a->late);
}

static void find_junctions(Recursion *recursion, unsigned legs) {
  recursion->legs = legs;
  recursion->attachments.count = recursion->junctions.count = 0;
  for (int k = 0; k < recursion->forks[legs].count; k++) {
    const DirectedFork directed = recursion->forks[legs].at[k];
    const Interaction *interaction = directed.fork->interaction;
    attach(recursion, directed, 0,
           (Attachment){.interaction = interaction, .orders = interaction->orders});
  }
  if (recursion->attachments.count)
    qsort(recursion->attachments.at, (size_t)recursion->attachments.count, sizeof(Attachment),
          compare_attachments);
  for (int k = 0; k < recursion->attachments.count; k++) {
    const Attachment *attachment = &recursion->attachments.at[k];
    for (int term = 0; term < attachment->interaction->terms.count; term++)
      assign_fields(recursion, attachment, attachment->interaction->terms.at[term],
                    (const Branch *[MAX_FIELDS]){0}, 0);
  }
  if (recursion->junctions.count)
    qsort(recursion->junctions.at, (size_t)recursion->junctions.count, sizeof(Junction),
          compare_channels);
}

int junctions_run_end(Junctions junctions, int first) {
  int end = first;
  while (end < junctions.count && !compare_channels(&junctions.at[first], &junctions.at[end]))
    end++;
  return end;
}

bool junctions_are_subleading(Junctions junctions, int first, int end) {
  while (first < end && junctions.at[first].subleading)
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
  CurrentKey key = {CURRENT_PROPAGATED,
                    particle->spin,
                    legs,
                    dag_nonzero(dag, particle->mass),
                    dag_nonzero(dag, particle->width),
                    gauge_of(dag, id, legs)};
  if (key.mass == PARAMETER_NONE ||
      !widths_keep(&dag->request->widths, &dag->request->process, legs, id))
    key.width = PARAMETER_NONE;
  return key;
}

static void grow_branches(Recursion *recursion, unsigned legs) {
  Dag *dag = recursion->dag;
  find_junctions(recursion, legs);
  const Junctions junctions = recursion->junctions;
  Terms terms = {0};
  for (int first = 0, end = 0; first < junctions.count; first = end) {
    end = junctions_run_end(junctions, first);
    terms.count = 0;
    for (const Junction *j = junctions.at + first; j < junctions.at + end; j++)
      PUSH(dag->arena, terms, term_for_field(j->vertex, j->result, j->current, j->factor));
    Branch branch = {.channel = junctions.at[first].channel,
                     .legs = legs,
                     .late = junctions.at[first].late,
                     .subleading = junctions_are_subleading(junctions, first, end)};
    const Particle *particle = &dag->model->particles[branch.channel.particle];
    signed char order[MAX_LEGS] = {0};
    flow_order(&branch.channel.flow, legs, order);
    branch.multiple =
        current_sum(dag, propagated_key(dag, branch.channel.particle, legs), order, terms, NULL);
    branch.multiple.factor.numerator *= propagator_sign(particle->spin);
    if (branch.multiple.current == NO_CURRENT)
      continue;
    const Current *current = &dag->currents.at[branch.multiple.current];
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

/* A fork serves the current behind each of its fields, and can close the trees too. */
static DirectedForks *sort_forks(Arena *arena, const Trees *trees) {
  DirectedForks *forks = NEW(arena, DirectedForks, trees->all + 1);
  for (const Fork *fork = trees->forks.at; fork < trees->forks.at + trees->forks.count; fork++)
    for (int result = NO_FIELD; result < fork->fields; result++) {
      const unsigned legs = trees->all & ~(result == NO_FIELD ? 0 : fork->legs[result]);
      PUSH(arena, forks[legs], (DirectedFork){fork, result});
    }
  return forks;
}

Junctions recursion_run(Dag *dag, const Trees *trees, const int weight[MAX_LEGS]) {
  const unsigned all = trees->all;
  Recursion recursion = {.dag = dag,
                         .trees = trees,
                         .coloured = dag_coloured_legs(dag),
                         .branches = NEW(dag->arena, Branches, all + 1),
                         .forks = sort_forks(dag->arena, trees)};
  for (int leg = 0; leg < dag->leg_count; leg++) {
    const int particle = dag->legs[leg].particle;
    const Branch branch = {
        .channel = {.flow = flow_of_leg(leg, dag_particle(dag, leg)), .particle = (unsigned char)particle},
        .legs = 1U << leg,
        .multiple = {current_external(dag, leg), factor_fraction(1, 1)}};
    PUSH(dag->arena, recursion.branches[1U << leg], branch);
  }
  for (unsigned legs = 1; legs < all; legs++)
    if (bit_count(legs) > 1 && 2 * weigh(weight, legs) < weigh(weight, all)) /* as all decays do */
      grow_branches(&recursion, legs);
  recursion.closing = true;
  find_junctions(&recursion, all);
  return recursion.junctions;
}
