/* A greedy search for each family's tile, and for the size of the colour sum's tasks. */
#include "sigmakin/schedule/tiles.h"

#include "sigmakin/schedule/cost.h"
#include "sigmakin/schedule/workspace.h"
#include "support/bits.h"

#include <math.h>
#include <string.h>

enum { MOST_TILE_STATES = 32, MOST_COLOUR_STATES = 8, MOST_JOINED_AMPLITUDES = 128 };

typedef struct {
  Arena *arena, *scratch;
  const Dag *dag;
  Recipe recipe;
  CostContext context;
} TileSearch;

/* The current and states that represent a family in the search, and how many instances the whole
 * family computes in one phase. */
typedef struct {
  int current;
  States states;
  double instances;
} FamilySample;

/* The two states of a massless fermion share no work, and differ in their arithmetic. So with
 * merged shapes they never share a task. */
FreeLegs tiles_free_legs(const Dag *dag, int id, Storage storage, const Strategy *strategy) {
  const Current *current = &dag->currents.at[id];
  const unsigned fixed =
      (storage == STORAGE_CHUNKED ? strategy->chunk_legs : 0) | strategy->outer_legs;
  const unsigned free_legs = current_state_legs(current) & ~fixed;
  unsigned apart = 0;
  for (int leg = 0; leg < dag->leg_count && strategy->merged_shapes; leg++)
    if (dag->legs[leg].kind == EXTERNAL_MASSLESS_FERMION || dag->legs[leg].states == 1)
      apart |= current->key.kind == CURRENT_EXTERNAL ? 0 : 1U << leg;
  FreeLegs legs = {leg_list_in_order(current->order, free_legs & ~apart),
                   bit_count(free_legs & ~apart)};
  const LegList rest = leg_list_in_order(current->order, free_legs & apart);
  for (int k = 0; k < rest.count; k++)
    legs.list.leg[legs.list.count++] = rest.leg[k];
  return legs;
}

unsigned tiles_legs(const FreeLegs *legs, unsigned positions) {
  unsigned mask = 0;
  for (int k = 0; k < legs->tileable; k++)
    mask |= (unsigned)has_bit(positions, k) << legs->list.leg[k];
  return mask;
}

LegList tiles_other_legs(const FreeLegs *legs, Tile tile) {
  LegList others = {0};
  unsigned taken = tile.positions & ((1U << legs->tileable) - 1);
  for (int k = 0; k < tile.quad.count + legs->list.count; k++) {
    const int position = k < tile.quad.count ? tile.quad.leg[k] : k - tile.quad.count;
    if (position < legs->list.count && !has_bit(taken, position))
      others.leg[others.count++] = legs->list.leg[position];
    taken |= 1U << position;
  }
  return others;
}

static States states_outside(const FamilySample *sample, unsigned tiled) {
  return sample->states ^ states_only(sample->states, tiled);
}

static Codelet expand_recipe(TileSearch *search) {
  Codelet codelet = codelet_create(search->arena, &search->recipe, NO_CURRENT);
  codelet_add_task(search->arena, &codelet, &search->recipe);
  codelet_finish(search->arena, search->scratch, search->dag, (Shortcuts){0}, &codelet);
  return codelet;
}

/* Sets `bit` in the mark of each column in which the recipe's task has the same value as the
 * codelet's first task. Tasks with different steps get no marks. */
static void mark_common(const Recipe *recipe, const Codelet *codelet, unsigned bit,
                        unsigned *marks) {
  if (recipe->steps.count != codelet->step_count ||
      memcmp(recipe->steps.at, codelet->steps, sizeof(Step) * (size_t)codelet->step_count) != 0)
    return;
  for (int column = 0; column < codelet->column_count; column++)
    marks[column] |= recipe->values.at[column] == codelet->values.at[column] ? bit : 0;
}

static int marked_loads(const Codelet *codelet, const unsigned *marks, unsigned wanted) {
  int reals = 0;
  for (const Step *step = codelet->steps; step < codelet->steps + codelet->step_count; step++)
    if (step->kind == STEP_LOAD && marks[step->column[0]] & wanted)
      reals += bit_count(step->pattern);
  return reals;
}

/* Chooses up to two legs whose states will differ within a quad of threads. The best are those
 * whose change of state leaves the most loads at the same address, since neighbouring threads then
 * share them. Returns how many reals those loads have. */
static int choose_quad(TileSearch *search, const FamilySample *sample, const FreeLegs *legs,
                       const Codelet *codelet, Tile *tile) {
  unsigned *marks = NEW(search->arena, unsigned, codelet->column_count);
  const unsigned tiled = tiles_legs(legs, tile->positions);
  for (int k = 0; k < legs->tileable && search->context.warp_layout.quad_bits; k++)
    if (!has_bit(tile->positions, k) && search->dag->legs[legs->list.leg[k]].states == 2 &&
        recipe_for_tile(&search->recipe, sample->current, tiled,
                        states_outside(sample, tiled) ^ states_with(0, legs->list.leg[k], 1)))
      mark_common(&search->recipe, codelet, 1U << k, marks);
  int most = 0;
  for (int a = 0; a < legs->tileable; a++)
    for (int b = a; b < (search->context.warp_layout.quad_bits > 1 ? legs->tileable : a + 1); b++) {
      const int reals = marked_loads(codelet, marks, 1U << a | 1U << b);
      const bool useful =
          marked_loads(codelet, marks, 1U << a) && marked_loads(codelet, marks, 1U << b);
      if (reals > most && useful) {
        most = reals;
        tile->quad = (LegList){2, {(signed char)a, (signed char)b}};
      }
    }
  return most;
}

typedef struct {
  Tile tile;
  double cost;
} RatedTile;

static RatedTile try_tile(TileSearch *search, const FamilySample *sample, const FreeLegs *legs,
                          unsigned positions) {
  RatedTile choice = {{.positions = positions}, INFINITY};
  const unsigned tiled = tiles_legs(legs, positions);
  const Strategy *strategy = search->context.strategy;
  const bool is_amplitude = search->dag->currents.at[sample->current].key.kind == CURRENT_AMPLITUDE;
  if (states_count(search->dag, tiled) > MOST_TILE_STATES ||
      (strategy->merged_shapes &&
       bit_count(tiled) > (is_amplitude ? strategy->amplitude_tile : strategy->current_tile)))
    return choice;
  recipe_for_tile(&search->recipe, sample->current, tiled, states_outside(sample, tiled));
  const int tasks = (int)ceil(sample->instances / search->recipe.outputs.count);
  const Codelet codelet = expand_recipe(search);
  const int shared_loads = choose_quad(search, sample, legs, &codelet, &choice.tile);
  choice.cost = cost_of_tasks(&search->context, &codelet, shared_loads, tasks) +
                cost_of_code(&search->context, &codelet);
  return choice;
}

static RatedTile cheaper(RatedTile a, RatedTile b) {
  return b.cost < a.cost ? b : a;
}

/* Grows the tile greedily, a leg at a time, until it costs over twice the best so far. On a GPU a
 * leg may be worth more in the quad than in the tile, so the search ends by trying to exchange each
 * leg of the best tile for one outside it. */
static Tile choose_tile(TileSearch *search, const FamilySample *sample) {
  const Current *current = &search->dag->currents.at[sample->current];
  const FreeLegs legs =
      tiles_free_legs(search->dag, sample->current, search->recipe.storage[sample->current],
                      search->context.strategy);
  if (current->key.kind == CURRENT_EXTERNAL)
    return (Tile){.positions = 1}; /* a leg's states share nearly all their work */
  RatedTile best = try_tile(search, sample, &legs, 0);
  for (RatedTile grown = best; grown.cost <= 2 * best.cost; best = cheaper(best, grown)) {
    const unsigned positions = grown.tile.positions;
    grown.cost = INFINITY;
    for (int k = 0; k < legs.tileable; k++)
      if (!has_bit(positions, k))
        grown = cheaper(grown, try_tile(search, sample, &legs, positions | 1U << k));
  }
  const unsigned positions = search->context.warp_layout.quad_bits ? best.tile.positions : 0;
  for (int out = 0; out < legs.tileable; out++)
    for (int in = 0; in < legs.tileable && has_bit(positions, out); in++)
      if (!has_bit(positions, in))
        best = cheaper(best, try_tile(search, sample, &legs, positions ^ 1U << out ^ 1U << in));
  return best.tile;
}

/* The fewer outer legs a current has, the more choices of tile it shows. */
static bool is_better_sample(const Dag *dag, const Current *current, const Current *other) {
  const int fewer =
      bit_count(other->key.legs & dag->outer_legs) - bit_count(current->key.legs & dag->outer_legs);
  return fewer ? fewer > 0 : current->term_count > other->term_count;
}

/* Picks a current with many terms to represent each family. Returns an estimate of the
 * workspace's size, in reals. */
static int take_samples(const Schedule *schedule, const Families *families, const Storage *storage,
                        FamilySample *samples) {
  const Instances *instances = schedule->instances;
  const Dag *dag = instances->dag;
  double reals = 0;
  for (int id = 0; id < dag->currents.count; id++) {
    const Current *current = &dag->currents.at[id];
    if (families->of[id] == NO_FAMILY || storage[id] == STORAGE_RECOMPUTED || current->is_inner)
      continue;
    const unsigned fixed = storage[id] == STORAGE_CHUNKED ? schedule->strategy.chunk_legs : 0;
    const double share = 1.0 / states_count(dag, current->key.legs & fixed);
    FamilySample *sample = &samples[families->of[id]];
    const LegList legs = leg_list(current_state_legs(current));
    States states = 0;
    for (int i = instances->first[id]; i < instances->first[id + 1]; i++) {
      if (instances->pattern[i]) {
        if (sample->instances == 0 ||
            is_better_sample(dag, current, &dag->currents.at[sample->current]))
          *sample = (FamilySample){id, states, sample->instances};
        sample->instances += share;
        reals += share * workspace_object_reals(dag->request, instances->pattern[i]);
      }
      states_next(dag, &legs, &states);
    }
  }
  return (int)reals;
}

static void list_paths(Arena *arena, const ColourBlock *block, int path, int depth,
                       Integers *paths) {
  for (int k = 0; k < 2 && depth && block->child[0]; k++)
    list_paths(arena, block->child[k], 2 * path + k, depth - 1, paths);
  if (!depth || !block->child[0])
    PUSH(arena, *paths, path);
}

/* Returns the first few combinations of states that contribute to |M|^2. */
static StatesList sample_states(const TileSearch *search) {
  const LegList legs = leg_list((1U << search->dag->leg_count) - 1);
  StatesList found = {0};
  States states = 0;
  do
    if (states_contribute(search->recipe.instances, states))
      PUSH(search->arena, found, states);
  while (found.count < MOST_COLOUR_STATES && states_next(search->dag, &legs, &states));
  return found;
}

static double try_colour_tasks(TileSearch *search, int paths, double tasks) {
  const Codelet codelet = expand_recipe(search);
  return cost_of_tasks(&search->context, &codelet, 0, (int)ceil(paths * tasks)) +
         paths * cost_of_code(&search->context, &codelet);
}

/* Chooses the size of a colour task. A large colour sum is split into its blocks, at some depth of
 * their tree. Small ones are joined, so that one task sums several combinations of states. */
static void choose_colour_tasks(TileSearch *search, const FamilySample *amplitude, Tiles *tiles) {
  const Instances *instances = search->recipe.instances;
  const Pattern parts =
      instances->pattern[instance_of(instances, amplitude->current, amplitude->states)];
  const double sums = amplitude->instances / search->dag->amplitudes.count;
  const StatesList states = sample_states(search);
  double least = INFINITY;
  for (int depth = 0, previous_count = 0;; depth++) {
    Integers paths = {0};
    list_paths(search->arena, search->dag->colour, 1, depth, &paths);
    if (paths.count == previous_count)
      return;
    previous_count = paths.count;
    const int most = smaller(states.count, MOST_JOINED_AMPLITUDES / search->dag->amplitudes.count);
    /* A narrowed amplitude has both parts in one real, so no task can take only one. */
    const int fewest = dag_narrows_amplitudes(search->dag);
    for (int joined = fewest; joined <= larger(fewest, most); joined = larger(1, 2 * joined)) {
      if (joined)
        recipe_for_colours(&search->recipe, paths.at[0], states.at, joined);
      else
        recipe_for_colour(&search->recipe, paths.at[0], lowest_bit(parts), amplitude->states);
      const double cost =
          try_colour_tasks(search, paths.count, sums * (joined ? 1.0 / joined : bit_count(parts)));
      if (cost < least) {
        least = cost;
        tiles->colour_paths = paths;
        tiles->colour_states = joined;
      }
    }
  }
}

Tiles tiles_choose(Arena *arena, Arena *scratch, const Schedule *schedule, const Families *families,
                   const Storage *storage) {
  const Dag *dag = schedule->instances->dag;
  FamilySample *samples = NEW(arena, FamilySample, families->count);
  const int reals = take_samples(schedule, families, storage, samples);
  Table arguments = {0};
  const Strategy *strategy = &schedule->strategy;
  const WarpLayout warp_layout = warp_layout_create(
      dag->request, strategy, workspace_block_events(dag->request, strategy, reals));
  TileSearch search = {
      arena,
      scratch,
      dag,
      recipe_create(arena, schedule->instances, storage, &arguments, strategy->merged_shapes),
      {dag->request, strategy, warp_layout, reals}};
  Tiles tiles = {.of = NEW(arena, Tile, families->count)};
  for (int family = 0; family < families->count; family++) {
    if (samples[family].instances == 0)
      continue;
    tiles.of[family] = choose_tile(&search, &samples[family]);
    if (dag->currents.at[samples[family].current].key.kind == CURRENT_AMPLITUDE && dag->colour)
      choose_colour_tasks(&search, &samples[family], &tiles);
  }
  return tiles;
}
