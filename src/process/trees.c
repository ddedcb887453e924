/* The trees grow from the branch legs towards the last incoming leg, set by set. Then a pass in the
 * other direction prunes what is part of no whole diagram. */
#include "process/trees.h"

#include <limits.h>

/* The coupling orders of some subtrees, not counting those of the decays that they complete. */
typedef struct {
  Orders orders;
  bool used; /* by a whole diagram */
} SubtreeOrders;

/* All trees on a set of legs that end in one particle. */
struct Subtrees {
  ARRAY(SubtreeOrders) distinct;
};

static SubtreeOrders *find_orders(const Subtrees *subtrees, Orders orders) {
  for (int k = 0; k < subtrees->distinct.count; k++)
    if (orders_equal(subtrees->distinct.at[k].orders, orders))
      return &subtrees->distinct.at[k];
  return NULL;
}

static Subtrees *behind(const Trees *trees, const Fork *fork, int field) {
  return &trees->subtrees[fork->legs[field]][fork->particle[field]];
}

/* ---- Growing */

typedef struct {
  Arena *arena;
  const Interactions *interactions;
  const Process *process;
  Trees *trees;
  ParticleSet grown[LEG_SETS];
  /* For the set in hand. */
  int stage;
  ParticleSet allowed; /* as its line */
} Growth;

static void add_subtree(Growth *growth, unsigned legs, int particle, Orders orders) {
  Trees *trees = growth->trees;
  if (!trees->subtrees[legs])
    trees->subtrees[legs] = NEW(growth->arena, Subtrees, trees->model->particle_count);
  Subtrees *subtrees = &trees->subtrees[legs][particle];
  if (!find_orders(subtrees, orders))
    PUSH(growth->arena, subtrees->distinct, (SubtreeOrders){orders, false});
  particle_set_add(&growth->grown[legs], particle);
}

/* Adds to `orders` those of the fields from `field` on, in every combination. */
static void add_sums(Growth *growth, const Fork *fork, int field, int line, Orders orders) {
  if (field == fork->fields) {
    add_subtree(growth, growth->trees->all & ~fork->legs[0], line, orders);
    return;
  }
  const Subtrees *branch = behind(growth->trees, fork, field);
  for (int k = 0; k < branch->distinct.count; k++)
    add_sums(growth, fork, field + 1, line, orders_add(orders, branch->distinct.at[k].orders));
}

static void close_fork(Growth *growth, Fork *fork, const Prefix *prefix) {
  for (int k = 0; k < prefix->completions.count; k++) {
    const Completion *last = &prefix->completions.at[k];
    const int line = growth->trees->model->particles[last->particle].antiparticle;
    if (!particle_set_has(&growth->allowed, line))
      continue;
    fork->particle[0] = last->particle;
    fork->interaction = last->interaction;
    add_sums(growth, fork, 1, line, last->interaction->orders);
    PUSH(growth->arena, growth->trees->forks, *fork);
  }
}

/* Covers the legs in `rest` with the fields from number `field` on, in every way. A decay comes
 * only as a whole. */
static void add_branches(Growth *growth, Fork *fork, int field, unsigned rest, const Prefix *prefix) {
  if (field == fork->fields) {
    close_fork(growth, fork, prefix);
    return;
  }
  const bool last = field + 1 == fork->fields;
  for (unsigned legs = rest; legs; legs = last ? 0 : (legs - 1) & rest) {
    if (!has_bit(legs, lowest_bit(rest)) || (!last && legs == rest) ||
        !growth->trees->subtrees[legs] ||
        process_stage_of(growth->process, legs, true) != growth->stage)
      continue;
    fork->legs[field] = legs;
    ParticleSet lines = growth->grown[legs];
    particle_set_keep(&lines, &prefix->followers);
    for (int particle = -1; particle_set_next(&lines, &particle);) {
      fork->particle[field] = particle;
      add_branches(growth, fork, field + 1, rest & ~legs, prefix->next[particle]);
    }
  }
}

static bool completes_stage(const Growth *growth, unsigned legs, int stage) {
  return legs == (growth->process->stages[stage].legs & growth->trees->branch_legs);
}

/* Keeps the orders that the stage asks for. To the stage around it, it then counts as a leg. */
static void finish_stage(Growth *growth, unsigned legs, int line) {
  Trees *trees = growth->trees;
  const Stage *stage = &growth->process->stages[growth->stage];
  if (!trees->subtrees[legs])
    return;
  Subtrees *whole = &trees->subtrees[legs][line];
  OrdersList *kept = &trees->orders[growth->stage];
  int lowest = INT_MAX;
  for (int k = 0; k < whole->distinct.count; k++) {
    const Orders orders = whole->distinct.at[k].orders;
    const int weighted = stage->lowest_only ? model_weighted_order(trees->model, orders) : 0;
    if (!stage_allows(trees->model, stage, orders) || weighted > lowest)
      continue;
    kept->count = weighted < lowest ? 0 : kept->count;
    lowest = weighted;
    PUSH(growth->arena, *kept, orders);
  }
  whole->distinct.count = 0;
  growth->grown[legs] = (ParticleSet){0};
  if (kept->count)
    add_subtree(growth, legs, line, (Orders){0});
}

static void grow(Growth *growth, unsigned legs) {
  const Process *process = growth->process;
  const int number = growth->stage = process_stage_of(process, legs, false);
  const Stage *stage = &process->stages[number];
  const bool complete = completes_stage(growth, legs, number);
  const int stem = number == CORE_STAGE ? process->particle[process->incoming - 1] : stage->parent;
  const int line = process->model->particles[stem].antiparticle;
  if (complete) {
    growth->allowed = particle_set_of(line);
  } else {
    memset(&growth->allowed, ~0, sizeof growth->allowed);
    particle_set_remove_all(&growth->allowed, &stage->excluded);
  }
  for (int fields = 3; fields <= MAX_FIELDS; fields++) {
    Fork fork = {.fields = fields, .legs = {growth->trees->all & ~legs}};
    add_branches(growth, &fork, 1, legs, &growth->interactions->by_fields[fields]);
  }
  if (complete)
    finish_stage(growth, legs, line);
}

/* ---- Pruning */

/* Whether a whole diagram uses the subtree of these orders that the fork makes. */
static bool is_used(const Growth *growth, const Fork *fork, Orders orders) {
  const Trees *trees = growth->trees;
  const unsigned legs = trees->all & ~fork->legs[0];
  const int stage = process_stage_of(growth->process, legs, false);
  const bool complete = completes_stage(growth, legs, stage);
  if (complete && !trees_stage_has(trees, stage, orders))
    return false;
  const int line = trees->model->particles[fork->particle[0]].antiparticle;
  const SubtreeOrders *made =
      find_orders(&trees->subtrees[legs][line], complete ? (Orders){0} : orders);
  return legs == trees->branch_legs || (made && made->used);
}

/* Marks the subtrees on the fields from `field` on that a whole diagram uses through the fork.
 * Returns whether there are any. */
static bool mark_used(const Growth *growth, const Fork *fork, int field, Orders orders) {
  if (field == fork->fields)
    return is_used(growth, fork, orders);
  bool any = false;
  const Subtrees *branch = behind(growth->trees, fork, field);
  for (int k = 0; k < branch->distinct.count; k++)
    if (mark_used(growth, fork, field + 1, orders_add(orders, branch->distinct.at[k].orders)))
      any = branch->distinct.at[k].used = true;
  return any;
}

static void prune(Growth *growth) {
  Trees *trees = growth->trees;
  int first = trees->forks.count;
  for (int k = trees->forks.count - 1; k >= 0; k--) {
    const Fork fork = trees->forks.at[k];
    if (!mark_used(growth, &fork, 1, fork.interaction->orders))
      continue;
    trees->forks.at[--first] = fork;
    for (int field = 0; field < fork.fields; field++)
      particle_set_add(&trees->lines[fork.legs[field]], fork.particle[field]);
  }
  for (int k = first; k < trees->forks.count; k++)
    trees->forks.at[k - first] = trees->forks.at[k];
  trees->forks.count -= first;
}

const Trees *trees_find(Arena *arena, const Interactions *interactions, const Process *process) {
  Trees *trees = NEW(arena, Trees, 1);
  trees->model = process->model;
  trees->all = (1U << process->legs) - 1;
  trees->branch_legs = trees->all & ~(1U << (process->incoming - 1));
  Growth growth = {.arena = arena, .interactions = interactions, .process = process, .trees = trees};
  for (unsigned legs = 1; legs <= trees->branch_legs; legs++) {
    if (legs & ~trees->branch_legs)
      continue;
    if (bit_count(legs) > 1)
      grow(&growth, legs);
    else
      add_subtree(&growth, legs, process_crossed_particle(process, lowest_bit(legs)), (Orders){0});
  }
  prune(&growth);
  return trees;
}

/* ---- Questions */

bool trees_stage_has(const Trees *trees, int stage, Orders orders) {
  for (int k = 0; k < trees->orders[stage].count; k++)
    if (orders_equal(trees->orders[stage].at[k], orders))
      return true;
  return false;
}

/* On the side of the last incoming leg, the orders are what the other side leaves of the core's. */
bool trees_allow_orders(const Trees *trees, unsigned legs, int particle, Orders orders) {
  if (!(legs & ~trees->branch_legs)) {
    const SubtreeOrders *own = find_orders(&trees->subtrees[legs][particle], orders);
    return own && own->used;
  }
  const int opposite = trees->model->particles[particle].antiparticle;
  const Subtrees *others = &trees->subtrees[trees->all & ~legs][opposite];
  for (int k = 0; k < others->distinct.count; k++)
    if (others->distinct.at[k].used &&
        trees_stage_has(trees, CORE_STAGE, orders_add(orders, others->distinct.at[k].orders)))
      return true;
  return false;
}

int trees_lowest_order(const Trees *trees, int stage) {
  int lowest = INT_MAX;
  for (int k = 0; k < trees->orders[stage].count; k++)
    lowest = smaller(lowest, model_weighted_order(trees->model, trees->orders[stage].at[k]));
  return lowest;
}

bool trees_are_strong(const Trees *trees) {
  for (const Fork *fork = trees->forks.at; fork < trees->forks.at + trees->forks.count; fork++)
    for (int k = 0; k < fork->interaction->terms.count; k++)
      if (model_strong_power(trees->model, &fork->interaction->terms.at[k]->coupling))
        return true;
  return false;
}
