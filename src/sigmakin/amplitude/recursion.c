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

typedef struct {
  Dag *dag;
  Vertices vertices;
  unsigned *vertex_particles; /* a bit for each particle of each vertex */
  ColouredLegs coloured;
  Branches *branches; /* of each set of legs; none for a set that is too heavy */
  /* The set of legs in hand. */
  int stage;
  bool closing;
  const Branch *chosen[MAX_FIELDS];
  int chosen_count;
  Junctions junctions;
} Recursion;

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

static void add_junctions(Recursion *recursion, const Vertex *vertex, const Branch *const *at) {
  Junction junction = {.vertex = vertex, .result = NO_FIELD, .factor = vertex->coupling};
  const Flow *flows[MAX_FIELDS] = {0};
  for (int field = 0; field < vertex->fields; field++) {
    if (at[field]) {
      flows[field] = &at[field]->channel.flow;
      junction.current[field] = at[field]->multiple.current;
    } else {
      junction.result = field;
      junction.channel.particle = (signed char)particles[vertex->particle[field]].antiparticle;
    }
  }
  WeightedFlow colours[2];
  const int count = flow_through_vertex(vertex, junction.result, flows, colours);
  if (!count)
    return;
  int stage_order = (int)vertex->coupling.power[PARAMETER_GS];
  for (int field = 0; field < vertex->fields; field++)
    if (at[field]) {
      junction.factor = factor_multiply(junction.factor, at[field]->multiple.factor);
      stage_order += at[field]->channel.stage_order;
      junction.subleading |= at[field]->subleading;
      for (int k = 0; k < at[field]->late.count; k++)
        late_lines_add(&junction.late, at[field]->late.line[k]);
    }
  junction.channel.stage_order = (signed char)stage_order;
  junction.channel.strong_order = junction.factor.power[PARAMETER_GS];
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

/* Hands the chosen branches, from number `next` on, to the free fields in every way. */
static void assign_fields(Recursion *recursion, const Vertex *vertex, const Branch **at, int next) {
  if (next == recursion->chosen_count) {
    add_junctions(recursion, vertex, at);
    return;
  }
  for (int field = 0; field < vertex->fields; field++)
    if (!at[field] && vertex->particle[field] == recursion->chosen[next]->channel.particle) {
      at[field] = recursion->chosen[next];
      assign_fields(recursion, vertex, at, next + 1);
      at[field] = NULL;
    }
}

static void try_vertices(Recursion *recursion) {
  unsigned present = 0;
  for (int k = 0; k < recursion->chosen_count; k++)
    present |= 1U << recursion->chosen[k]->channel.particle;
  for (int k = 0; k < recursion->vertices.count; k++) {
    const Vertex *vertex = &recursion->vertices.at[k];
    const Branch *at[MAX_FIELDS] = {0};
    if (vertex->fields == recursion->chosen_count + !recursion->closing &&
        !(present & ~recursion->vertex_particles[k]))
      assign_fields(recursion, vertex, at, 0);
  }
}

/* Covers the legs in `rest` with further branches in every way. */
static void choose_branches(Recursion *recursion, unsigned rest) {
  if (!rest) {
    try_vertices(recursion);
    return;
  }

  const bool last = recursion->chosen_count + !recursion->closing + 1 == MAX_FIELDS;
  for (unsigned legs = rest; legs; legs = last ? 0 : (legs - 1) & rest) {
    if (!has_bit(legs, lowest_bit(rest)) ||
        process_stage_of(&recursion->dag->request->process, legs, true) != recursion->stage)
      continue;
    for (int k = 0; k < recursion->branches[legs].count; k++) {
      recursion->chosen[recursion->chosen_count++] = &recursion->branches[legs].at[k];
      choose_branches(recursion, rest & ~legs);
      recursion->chosen_count--;
    }
  }
}

static int compare_channels(const void *left, const void *right) {
  const Junction *a = left;
  const Junction *b = right;
  const int order = memcmp(&a->channel, &b->channel, sizeof a->channel);
  return order ? order : memcmp(&a->late, &b->late, sizeof a->late);
}

/* Whether a junction may be part of the stage in hand or, if `complete`, all of it. */
static bool suits_stage(const Recursion *recursion, const Channel *channel, bool complete) {
  const Stage *stage = &recursion->dag->request->process.stages[recursion->stage];
  if (!complete)
    return !has_bit(stage->excluded, channel->particle) &&
           stage->strong_orders >> channel->stage_order;
  return has_bit(stage->strong_orders, channel->stage_order) &&
         (recursion->closing || channel->particle == particles[stage->parent].antiparticle);
}

static void keep_suitable(Recursion *recursion, unsigned legs) {
  const Stage *stage = &recursion->dag->request->process.stages[recursion->stage];
  const bool complete = legs == stage->legs;
  Junctions *junctions = &recursion->junctions;
  int least_order = 0;
  for (int k = 0; k < junctions->count && complete && stage->strongest_only; k++)
    if (suits_stage(recursion, &junctions->at[k].channel, complete))
      least_order = larger(least_order, junctions->at[k].channel.stage_order);
  int kept = 0;
  for (int k = 0; k < junctions->count; k++) {
    Junction junction = junctions->at[k];
    if (!suits_stage(recursion, &junction.channel, complete) ||
        junction.channel.stage_order < least_order)
      continue;
    if (complete)
      junction.channel.stage_order = 0;
    junctions->at[kept++] = junction;
  }
  junctions->count = kept;
}

static void find_junctions(Recursion *recursion, unsigned legs) {
  recursion->junctions.count = 0;
  recursion->stage = process_stage_of(&recursion->dag->request->process, legs, false);
  choose_branches(recursion, legs);
  keep_suitable(recursion, legs);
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

static Gauge gauge_of(const Dag *dag, int particle, unsigned legs) {
  const Process *process = &dag->request->process;
  if (particle != PARTICLE_PHOTON || !dag->request->widths.axial_photons)
    return GAUGE_USUAL;
  if (is_photon_source(process, legs))
    return GAUGE_AXIAL_FROM_PAIR;
  const unsigned others = ((1U << dag->leg_count) - 1) & ~legs;
  return is_photon_source(process, others) ? GAUGE_AXIAL_FROM_REST : GAUGE_USUAL;
}

static CurrentKey propagated_key(const Dag *dag, int id, unsigned legs) {
  const Particle *particle = &particles[id];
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
    const Particle *particle = &particles[branch.channel.particle];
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

Junctions recursion_run(Dag *dag, const int weight[MAX_LEGS]) {
  const unsigned all = (1U << dag->leg_count) - 1;
  Recursion recursion = {.dag = dag,
                         .vertices = vertices_list(dag->arena, dag->request->zero_parameters),
                         .coloured = dag_coloured_legs(dag),
                         .branches = NEW(dag->arena, Branches, all + 1)};
  recursion.vertex_particles = NEW(dag->arena, unsigned, recursion.vertices.count);
  for (int k = 0; k < recursion.vertices.count; k++)
    for (int field = 0; field < recursion.vertices.at[k].fields; field++)
      recursion.vertex_particles[k] |= 1U << recursion.vertices.at[k].particle[field];

  for (int leg = 0; leg < dag->leg_count; leg++) {
    const int particle = dag->legs[leg].particle;
    const Branch branch = {
        .channel = {flow_of_leg(leg, &particles[particle]), (signed char)particle, 0, 0},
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
