/* Finds the forks by dynamic programming over sets of legs, like a Berends-Giele recursion without
 * numbers.
 *
 * The last incoming leg is the root, and all others are the branch legs. For each set of branch
 * legs, after its subsets, the first pass finds the particles that those legs can merge into, and
 * with which coupling orders. In g g > t t~, leg 1 is the root. The set {t, t~} merges into a g, a,
 * z or h, and so gets a fork for each. Only the gluon can then join leg 0 to reach the root. The
 * second pass goes back from the root and prunes the forks that no whole diagram uses, here those
 * of the a, z and h. */
#include "process/trees.h"

#include <limits.h>

/* One combination of coupling orders that subtrees have. The vertices of a decay that is complete
 * within the subtree do not count. */
typedef struct {
  Orders orders;
  bool used; /* by a whole diagram */
} SubtreeOrders;

/* All trees on a set of legs that end in one particle. */
struct SubtreeSet {
  ARRAY(SubtreeOrders) distinct;
};

static SubtreeOrders *find_orders(const SubtreeSet *subtrees, Orders orders) {
  for (int k = 0; k < subtrees->distinct.count; k++)
    if (orders_equal(subtrees->distinct.at[k].orders, orders))
      return &subtrees->distinct.at[k];
  return NULL;
}

static SubtreeSet *subtrees_on_field(const Trees *trees, const Fork *fork, int field) {
  return &trees->subtrees[fork->legs[field]][fork->particle[field]];
}

/* ---- Growing */

typedef struct {
  Arena *arena;
  const Interactions *interactions;
  const Process *process;
  Trees *trees;
  /* For each set of legs, the particles that it can merge into. */
  ParticleSet *grown;
  /* The rest describes the set of legs that is being grown. */
  int stage;
  ParticleSet allowed; /* the particles that the set may merge into */
  bool is_s_channel;   /* whether its line is a propagator of the stage, to outgoing legs alone */
} TreeBuilder;

static void add_subtree(TreeBuilder *builder, unsigned legs, int particle, Orders orders) {
  Trees *trees = builder->trees;
  if (!trees->subtrees[legs])
    trees->subtrees[legs] = NEW(builder->arena, SubtreeSet, trees->model->particle_count);
  SubtreeSet *subtrees = &trees->subtrees[legs][particle];
  if (!find_orders(subtrees, orders))
    PUSH(builder->arena, subtrees->distinct, (SubtreeOrders){orders, false});
  particle_set_add(&builder->grown[legs], particle);
}

/* Records the subtrees that a fork makes, one for each way to choose the orders of its branches
 * from number `field` on. `orders` is the sum so far. */
static void add_sums(TreeBuilder *builder, const Fork *fork, int field, int line, Orders orders) {
  if (field == fork->fields) {
    add_subtree(builder, builder->trees->all & ~fork->legs[0], line, orders);
    return;
  }
  const SubtreeSet *branch = subtrees_on_field(builder->trees, fork, field);
  for (int k = 0; k < branch->distinct.count; k++)
    add_sums(builder, fork, field + 1, line, orders_add(orders, branch->distinct.at[k].orders));
}

/* Adds a fork for each particle that completes a vertex with the branches chosen. */
static void close_fork(TreeBuilder *builder, Fork *fork, const Prefix *prefix) {
  const SChannels *conditions = &builder->process->stages[builder->stage].s_channels;
  for (int k = 0; k < prefix->completions.count; k++) {
    const Completion *last = &prefix->completions.at[k];
    const int line = builder->trees->model->particles[last->particle].antiparticle;
    if (!particle_set_has(&builder->allowed, line) ||
        (builder->is_s_channel && particle_set_has(&conditions->forbidden, last->particle)))
      continue;
    fork->particle[0] = last->particle;
    fork->interaction = last->interaction;
    fork->orders =
        orders_of_vertex(builder->trees->model, &builder->process->stages[builder->stage].tracked,
                         last->interaction->terms.at[0]);
    for (int r = 0; r < conditions->required_count && builder->is_s_channel; r++)
      fork->orders.required[r] = (int8_t)(conditions->required[r] == last->particle);
    add_sums(builder, fork, 1, line, fork->orders);
    PUSH(builder->arena, builder->trees->forks, *fork);
  }
}

/* Divides the legs in `rest` among the fields from number `field` on, in every way. A branch must
 * hold either all legs of a decay or none, unless the fork is inside that decay. */
static void add_branches(TreeBuilder *builder, Fork *fork, int field, unsigned rest,
                         const Prefix *prefix) {
  if (field == fork->fields) {
    close_fork(builder, fork, prefix);
    return;
  }
  if (particle_set_is_empty(&prefix->followers))
    return;
  const bool last = field + 1 == fork->fields;
  for (unsigned legs = rest; legs; legs = last ? 0 : (legs - 1) & rest) {
    if (!has_bit(legs, lowest_bit(rest)) || (!last && legs == rest) ||
        !builder->trees->subtrees[legs] ||
        process_stage_of(builder->process, legs, true) != builder->stage)
      continue;
    fork->legs[field] = legs;
    ParticleSet lines = builder->grown[legs];
    particle_set_keep(&lines, &prefix->followers);
    for (int particle = -1; particle_set_next(&lines, &particle);) {
      fork->particle[field] = particle;
      add_branches(builder, fork, field + 1, rest & ~legs, prefix->next[particle]);
    }
  }
}

static bool completes_stage(const TreeBuilder *builder, unsigned legs, int stage) {
  return legs == (builder->process->stages[stage].legs & builder->trees->branch_legs);
}

/* Whether diagrams of these orders enter |M|^2, with those of any of the orders in `all`. */
static bool has_partner(const Stage *stage, const SubtreeSet *all, Orders orders) {
  for (int k = 0; k < all->distinct.count; k++)
    if (stage_allows(stage, all->distinct.at[k].orders) &&
        stage_allows_product(stage, orders, all->distinct.at[k].orders))
      return true;
  return false;
}

/* For the set of all legs of a stage, keeps only the orders that the stage allows. The enclosing
 * stage then sees a decay as one leg, whose orders are zero. */
static void finish_stage(TreeBuilder *builder, unsigned legs, int line) {
  Trees *trees = builder->trees;
  const Stage *stage = &builder->process->stages[builder->stage];
  if (!trees->subtrees[legs])
    return;
  SubtreeSet *whole = &trees->subtrees[legs][line];
  OrdersList *kept = &trees->orders[builder->stage];
  int lowest = INT_MAX;
  for (int k = 0; k < whole->distinct.count; k++) {
    const Orders orders = whole->distinct.at[k].orders;
    const int weighted = stage->lowest_only ? orders.weighted : 0;
    if (!stage_allows(stage, orders) || weighted > lowest || !has_partner(stage, whole, orders))
      continue;
    kept->count = weighted < lowest ? 0 : kept->count;
    lowest = weighted;
    PUSH(builder->arena, *kept, orders);
  }
  whole->distinct.count = 0;
  builder->grown[legs] = (ParticleSet){0};
  if (kept->count)
    add_subtree(builder, legs, line, (Orders){0});
}

static void grow(TreeBuilder *builder, unsigned legs) {
  const Process *process = builder->process;
  const int number = builder->stage = process_stage_of(process, legs, false);
  const Stage *stage = &process->stages[number];
  const bool complete = completes_stage(builder, legs, number);
  const int stem = number == CORE_STAGE ? process->particle[process->incoming - 1] : stage->parent;
  const int line = process->model->particles[stem].antiparticle;
  builder->is_s_channel = !complete && !(legs & ((1U << process->incoming) - 1));
  if (complete) {
    builder->allowed = particle_set_of(line);
  } else {
    memset(&builder->allowed, ~0, sizeof builder->allowed);
    particle_set_remove_all(&builder->allowed, &stage->excluded);
  }
  for (int fields = 3; fields <= MAX_FIELDS; fields++) {
    Fork fork = {.fields = fields, .legs = {builder->trees->all & ~legs}};
    add_branches(builder, &fork, 1, legs, &builder->interactions->by_fields[fields]);
  }
  if (complete)
    finish_stage(builder, legs, line);
}

/* ---- Pruning */

/* Whether a whole diagram uses the subtree with these orders that the fork makes. */
static bool is_used(const TreeBuilder *builder, const Fork *fork, Orders orders) {
  const Trees *trees = builder->trees;
  const unsigned legs = trees->all & ~fork->legs[0];
  const int stage = process_stage_of(builder->process, legs, false);
  const bool complete = completes_stage(builder, legs, stage);
  if (complete && !trees_stage_has(trees, stage, orders))
    return false;
  const int line = trees->model->particles[fork->particle[0]].antiparticle;
  const SubtreeOrders *made =
      find_orders(&trees->subtrees[legs][line], complete ? (Orders){0} : orders);
  return legs == trees->branch_legs || (made && made->used);
}

/* Marks as used the subtrees on the fork's branches, from number `field` on, that are part of a
 * whole diagram through this fork. Returns whether there are any. */
static bool mark_used(const TreeBuilder *builder, const Fork *fork, int field, Orders orders) {
  if (field == fork->fields)
    return is_used(builder, fork, orders);
  bool any = false;
  const SubtreeSet *branch = subtrees_on_field(builder->trees, fork, field);
  for (int k = 0; k < branch->distinct.count; k++)
    if (mark_used(builder, fork, field + 1, orders_add(orders, branch->distinct.at[k].orders)))
      any = branch->distinct.at[k].used = true;
  return any;
}

/* A fork comes after those of its branches, so going backwards visits each fork after all that
 * could use it. */
static void prune(TreeBuilder *builder) {
  Trees *trees = builder->trees;
  int first = trees->forks.count;
  for (int k = trees->forks.count - 1; k >= 0; k--) {
    const Fork fork = trees->forks.at[k];
    if (!mark_used(builder, &fork, 1, fork.orders))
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
  trees->lines = NEW(arena, ParticleSet, trees->all + 1);
  trees->subtrees = NEW(arena, SubtreeSet *, trees->all + 1);
  TreeBuilder builder = {.arena = arena,
                         .interactions = interactions,
                         .process = process,
                         .trees = trees,
                         .grown = NEW(arena, ParticleSet, trees->all + 1)};
  for (unsigned legs = 1; legs <= trees->branch_legs; legs++) {
    if (legs & ~trees->branch_legs)
      continue;
    if (bit_count(legs) > 1)
      grow(&builder, legs);
    else
      add_subtree(&builder, legs, process_crossed_particle(process, lowest_bit(legs)), (Orders){0});
  }
  prune(&builder);
  return trees;
}

/* ---- Questions */

bool trees_stage_has(const Trees *trees, int stage, Orders orders) {
  for (int k = 0; k < trees->orders[stage].count; k++)
    if (orders_equal(trees->orders[stage].at[k], orders))
      return true;
  return false;
}

/* Subtrees are stored only for sets without the root. For a set with it, the orders are allowed if
 * they add up with those of the other side to orders that the core has. */
bool trees_allow_orders(const Trees *trees, unsigned legs, int particle, Orders orders) {
  if (!(legs & ~trees->branch_legs)) {
    const SubtreeOrders *own = find_orders(&trees->subtrees[legs][particle], orders);
    return own && own->used;
  }
  const int opposite = trees->model->particles[particle].antiparticle;
  const SubtreeSet *others = &trees->subtrees[trees->all & ~legs][opposite];
  for (int k = 0; k < others->distinct.count; k++)
    if (others->distinct.at[k].used &&
        trees_stage_has(trees, CORE_STAGE, orders_add(orders, others->distinct.at[k].orders)))
      return true;
  return false;
}

int trees_lowest_order(const Trees *trees, int stage) {
  int lowest = INT_MAX;
  for (int k = 0; k < trees->orders[stage].count; k++)
    lowest = smaller(lowest, trees->orders[stage].at[k].weighted);
  return lowest;
}

bool trees_are_strong(const Trees *trees) {
  for (const Fork *fork = trees->forks.at; fork < trees->forks.at + trees->forks.count; fork++)
    for (int k = 0; k < fork->interaction->terms.count; k++)
      if (model_strong_power(trees->model, &fork->interaction->terms.at[k]->coupling))
        return true;
  return false;
}
