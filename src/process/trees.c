#include "process/trees.h"

#include "support/bits.h"
#include "support/hash.h"

/* ---- Interactions */

static unsigned char *place_of(Interactions *interactions, int fields, const int *p) {
  return fields == 3 ? &interactions->of_three[p[0]][p[1]][p[2]]
                     : &interactions->of_four[p[0]][p[1]][p[2]][p[3]];
}

/* Gives the same place to every order of the fields from `first` on. */
static void enter_orders(Interactions *interactions, Vertex vertex, int first) {
  if (first == vertex.fields)
    *place_of(interactions, vertex.fields, vertex.particle) =
        (unsigned char)interactions->list.count;
  for (int other = first; other < vertex.fields; other++) {
    Vertex swapped = vertex;
    swapped.particle[first] = vertex.particle[other];
    swapped.particle[other] = vertex.particle[first];
    enter_orders(interactions, swapped, first + 1);
  }
}

static uint64_t hash_term(const Vertex *vertex) {
  uint64_t hash = hash_pair(vertex->lorentz, vertex->colour);
  hash = hash_pair(hash, (uint64_t)vertex->coupling.numerator);
  hash = hash_pair(hash, (uint64_t)vertex->coupling.denominator);
  for (int id = 0; id < PARAMETER_COUNT; id++)
    hash = hash_pair(hash, (unsigned char)vertex->coupling.power[id]);
  return hash;
}

const Interactions *interactions_create(Arena *arena, uint32_t zero_parameters) {
  Interactions *interactions = NEW(arena, Interactions, 1);
  interactions->zero_parameters = zero_parameters;
  const Vertices vertices = vertices_list(arena, zero_parameters);
  for (const Vertex *vertex = vertices.at; vertex < vertices.at + vertices.count; vertex++) {
    const unsigned char *place = place_of(interactions, vertex->fields, vertex->particle);
    if (!*place) {
      PUSH(arena, interactions->list, (Interaction){vertex->coupling.power[PARAMETER_GS], 0});
      enter_orders(interactions, *vertex, 0);
    }
    interactions->list.at[*place - 1].couplings += hash_term(vertex);
  }
  return interactions;
}

/* ---- Trees. They grow from the other legs towards the root; then what leads nowhere is pruned.
 * A set of orders has a bit for each power of g_s, not counting finished decays. */

typedef struct {
  Arena *arena;
  const Interactions *interactions;
  const Process *process;
  unsigned all, crown; /* every leg, and all but the root */
  int stage;           /* of the set in hand */
  unsigned grown[LEG_SETS];
  unsigned char orders[LEG_SETS][PARTICLE_COUNT], wanted[LEG_SETS][PARTICLE_COUNT];
  Trees *trees;
} Growth;

static unsigned add_orders(unsigned a, unsigned b) {
  unsigned sums = 0;
  for (; a; a &= a - 1)
    sums |= b << lowest_bit(a);
  return sums;
}

/* Those of the vertex and of its branches, without field `omitted`. */
static unsigned fork_orders(const Growth *growth, const Fork *fork, int omitted) {
  unsigned orders = 1U << fork->interaction->strong_order;
  for (int field = 1; field < fork->fields; field++)
    if (field != omitted)
      orders = add_orders(orders, growth->orders[fork->legs[field]][fork->particle[field]]);
  return orders;
}

static int incoming_particle(const Process *process, int leg) {
  const int particle = process->particle[leg];
  return leg < process->incoming ? particle : particles[particle].antiparticle;
}

static void close_fork(Growth *growth, Fork *fork, unsigned allowed) {
  const Interactions *interactions = growth->interactions;
  const int *p = fork->particle;
  const unsigned char *places = fork->fields == 3 ? interactions->of_three[p[1]][p[2]]
                                                  : interactions->of_four[p[1]][p[2]][p[3]];
  const unsigned legs = growth->all & ~fork->legs[0];
  for (int last = 0; last < (fork->fields == 3 ? PARTICLE_COUNT : BOSONS); last++) {
    const int line = particles[last].antiparticle;
    if (!places[last] || !has_bit(allowed, line))
      continue;
    fork->particle[0] = last;
    fork->interaction = &interactions->list.at[places[last] - 1];
    growth->orders[legs][line] |= (unsigned char)fork_orders(growth, fork, 0);
    growth->grown[legs] |= 1U << line;
    PUSH(growth->arena, growth->trees->forks, *fork);
  }
}

/* Covers the legs in `rest` with the fields from number `field` on, in every way. A decay
 * comes only as a whole. */
static void add_branches(Growth *growth, Fork *fork, int field, unsigned rest, unsigned allowed) {
  if (field == fork->fields) {
    close_fork(growth, fork, allowed);
    return;
  }
  const unsigned usable = fork->fields == 3 ? ~0U : (1U << BOSONS) - 1;
  const bool last = field + 1 == fork->fields;
  for (unsigned legs = rest; legs; legs = last ? 0 : (legs - 1) & rest) {
    if (!has_bit(legs, lowest_bit(rest)) || (!last && legs == rest) || !growth->grown[legs] ||
        process_stage_of(growth->process, legs, true) != growth->stage)
      continue;
    fork->legs[field] = legs;
    for (unsigned lines = growth->grown[legs] & usable; lines; lines &= lines - 1) {
      fork->particle[field] = lowest_bit(lines);
      add_branches(growth, fork, field + 1, rest & ~legs, allowed);
    }
  }
}

static bool completes_stage(const Growth *growth, unsigned legs, int stage) {
  return legs == (growth->process->stages[stage].legs & growth->crown);
}

static void grow(Growth *growth, unsigned legs) {
  const Process *process = growth->process;
  const int number = growth->stage = process_stage_of(process, legs, false);
  const Stage *stage = &process->stages[number];
  const bool complete = completes_stage(growth, legs, number);
  const int stem = number == CORE_STAGE ? process->particle[process->incoming - 1] : stage->parent;
  const int line = particles[stem].antiparticle;
  for (int fields = 3; fields <= MAX_FIELDS; fields++) {
    Fork fork = {.fields = fields, .legs = {growth->all & ~legs}};
    add_branches(growth, &fork, 1, legs, complete ? 1U << line : ~stage->excluded);
  }
  if (!complete)
    return;
  unsigned kept = growth->orders[legs][line] & stage->strong_orders;
  while (stage->strongest_only && bit_count(kept) > 1)
    kept &= kept - 1;
  growth->trees->strong_orders[number] = kept;
  growth->orders[legs][line] = kept != 0;
  growth->grown[legs] = (unsigned)(kept != 0) << line;
}

/* Whether a diagram has the fork. If so, notes the orders that it wants of its branches. */
static bool is_wanted(Growth *growth, const Fork *fork) {
  const unsigned legs = growth->all & ~fork->legs[0];
  const int stage = process_stage_of(growth->process, legs, false);
  unsigned wanted = growth->wanted[legs][particles[fork->particle[0]].antiparticle];
  if ((wanted || legs == growth->crown) && completes_stage(growth, legs, stage))
    wanted = growth->trees->strong_orders[stage];
  if (!(wanted & fork_orders(growth, fork, 0)))
    return false;
  for (int field = 1; field < fork->fields; field++)
    for (unsigned others = fork_orders(growth, fork, field); others; others &= others - 1)
      growth->wanted[fork->legs[field]][fork->particle[field]] |= wanted >> lowest_bit(others);
  return true;
}

static void prune(Growth *growth) {
  Trees *trees = growth->trees;
  int first = trees->forks.count;
  for (int k = trees->forks.count - 1; k >= 0; k--) {
    const Fork fork = trees->forks.at[k];
    if (!is_wanted(growth, &fork))
      continue;
    trees->forks.at[--first] = fork;
    for (int field = 0; field < fork.fields; field++)
      trees->lines[fork.legs[field]] |= 1U << fork.particle[field];
  }
  for (int k = first; k < trees->forks.count; k++)
    trees->forks.at[k - first] = trees->forks.at[k];
  trees->forks.count -= first;
}

const Trees *trees_find(Arena *arena, const Interactions *interactions, const Process *process) {
  const unsigned all = (1U << process->legs) - 1;
  Growth growth = {.arena = arena,
                   .interactions = interactions,
                   .process = process,
                   .all = all,
                   .crown = all & ~(1U << (process->incoming - 1)),
                   .trees = NEW(arena, Trees, 1)};
  for (unsigned legs = 1; legs <= growth.crown; legs++) {
    if (legs & ~growth.crown)
      continue;
    if (bit_count(legs) > 1) {
      grow(&growth, legs);
    } else {
      const int particle = incoming_particle(process, lowest_bit(legs));
      growth.grown[legs] = 1U << particle;
      growth.orders[legs][particle] = 1;
    }
  }
  prune(&growth);
  return growth.trees;
}
