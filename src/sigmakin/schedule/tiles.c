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
  Venue venue;
} Trial;

/* The member that stands for a family, and how many instances the family has in one phase. */
typedef struct {
  int current;
  States states;
  double instances;
} Sample;

LegList tiles_free_legs(const Current *current, Storage storage, const Strategy *strategy) {
  const unsigned fixed = storage == STORAGE_CHUNKED ? strategy->chunk_legs : 0;
  return leg_list_in_order(current->order, current_state_legs(current) & ~fixed);
}

unsigned tiles_legs(const LegList *legs, unsigned positions) {
  unsigned mask = 0;
  for (int k = 0; k < legs->count; k++)
    mask |= (unsigned)has_bit(positions, k) << legs->leg[k];
  return mask;
}

LegList tiles_other_legs(const LegList *legs, Tile tile) {
  LegList others = {0};
  unsigned taken = tile.positions;
  for (int k = 0; k < tile.quad.count + legs->count; k++) {
    const int position = k < tile.quad.count ? tile.quad.leg[k] : k - tile.quad.count;
    if (position < legs->count && !has_bit(taken, position))
      others.leg[others.count++] = legs->leg[position];
    taken |= 1U << position;
  }
  return others;
}

static Codelet expand_recipe(Trial *trial) {
  Codelet codelet = codelet_create(trial->arena, &trial->recipe, NO_CURRENT);
  codelet_add_task(trial->arena, &codelet, &trial->recipe);
  codelet_finish(trial->arena, trial->scratch, trial->dag, false, &codelet);
  return codelet;
}

/* Marks with `bit` the columns that the task in the recipe has in common with the codelet's. */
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

/* Chooses the legs whose other state leaves the most loads as they are. Returns those reals. */
static int choose_quad(Trial *trial, const Sample *sample, const LegList *legs,
                       const Codelet *codelet, Tile *tile) {
  unsigned *marks = NEW(trial->arena, unsigned, codelet->column_count);
  const unsigned tiled = tiles_legs(legs, tile->positions);
  for (int k = 0; k < legs->count && trial->venue.seating.quad_bits; k++)
    if (!has_bit(tile->positions, k) && trial->dag->legs[legs->leg[k]].states == 2 &&
        recipe_for_tile(&trial->recipe, sample->current, tiled,
                        states_only(sample->states, ~tiled & 0xff) ^ 1U << 2 * legs->leg[k]))
      mark_common(&trial->recipe, codelet, 1U << k, marks);
  int most = 0;
  for (int a = 0; a < legs->count; a++)
    for (int b = a; b < (trial->venue.seating.quad_bits > 1 ? legs->count : a + 1); b++) {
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
} Choice;

static Choice try_tile(Trial *trial, const Sample *sample, const LegList *legs,
                       unsigned positions) {
  Choice choice = {{.positions = positions}, INFINITY};
  const unsigned tiled = tiles_legs(legs, positions);
  if (states_count(trial->dag, tiled) > MOST_TILE_STATES)
    return choice;
  recipe_for_tile(&trial->recipe, sample->current, tiled,
                  states_only(sample->states, ~tiled & 0xff));
  const int tasks = (int)ceil(sample->instances / trial->recipe.outputs.count);
  const Codelet codelet = expand_recipe(trial);
  const int shared_loads = choose_quad(trial, sample, legs, &codelet, &choice.tile);
  choice.cost = cost_of_tasks(&trial->venue, &codelet, shared_loads, tasks) +
                cost_of_code(&trial->venue, &codelet);
  return choice;
}

static Choice cheaper(Choice a, Choice b) {
  return b.cost < a.cost ? b : a;
}

/* Adds one leg after another to the tile, the best first, and keeps the best tile on the way. A
 * leg that is good in the tile can be better in the quad, so then each may give way to another. */
static Tile choose_tile(Trial *trial, const Sample *sample) {
  const Current *current = &trial->dag->currents.at[sample->current];
  const LegList legs =
      tiles_free_legs(current, trial->recipe.storage[sample->current], trial->venue.strategy);
  if (current->key.kind == CURRENT_EXTERNAL)
    return (Tile){.positions = 1}; /* a leg's states share nearly all their work */
  Choice best = try_tile(trial, sample, &legs, 0);
  for (Choice grown = best; grown.cost <= 2 * best.cost; best = cheaper(best, grown)) {
    const unsigned positions = grown.tile.positions;
    grown.cost = INFINITY;
    for (int k = 0; k < legs.count; k++)
      if (!has_bit(positions, k))
        grown = cheaper(grown, try_tile(trial, sample, &legs, positions | 1U << k));
  }
  const unsigned positions = trial->venue.seating.quad_bits ? best.tile.positions : 0;
  for (int out = 0; out < legs.count; out++)
    for (int in = 0; in < legs.count && has_bit(positions, out); in++)
      if (!has_bit(positions, in))
        best = cheaper(best, try_tile(trial, sample, &legs, positions ^ 1U << out ^ 1U << in));
  return best.tile;
}

/* Takes the member with the most terms. Returns roughly the reals that all families store. */
static int take_samples(const Schedule *schedule, const Families *families, const Storage *storage,
                        Sample *samples) {
  const Instances *instances = schedule->instances;
  const Dag *dag = instances->dag;
  double reals = 0;
  for (int id = 0; id < dag->currents.count; id++) {
    if (families->of[id] == NO_FAMILY || storage[id] == STORAGE_RECOMPUTED)
      continue;
    const Current *current = &dag->currents.at[id];
    const unsigned fixed = storage[id] == STORAGE_CHUNKED ? schedule->strategy.chunk_legs : 0;
    const double share = 1.0 / states_count(dag, current->key.legs & fixed);
    Sample *sample = &samples[families->of[id]];
    const LegList legs = leg_list(current_state_legs(current));
    States states = 0;
    for (int i = instances->first[id]; i < instances->first[id + 1]; i++) {
      if (instances->pattern[i]) {
        if (sample->instances == 0 ||
            current->term_count > dag->currents.at[sample->current].term_count)
          *sample = (Sample){id, states, sample->instances};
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

/* The first combinations of states that contribute. */
static Integers sample_states(const Trial *trial) {
  const LegList legs = leg_list((1U << trial->dag->leg_count) - 1);
  Integers found = {0};
  States states = 0;
  do
    if (states_contribute(trial->recipe.instances, states))
      PUSH(trial->arena, found, (int)states);
  while (found.count < MOST_COLOUR_STATES && states_next(trial->dag, &legs, &states));
  return found;
}

static double try_colour_tasks(Trial *trial, int paths, double tasks) {
  const Codelet codelet = expand_recipe(trial);
  return cost_of_tasks(&trial->venue, &codelet, 0, (int)ceil(paths * tasks)) +
         paths * cost_of_code(&trial->venue, &codelet);
}

/* Large colour sums are split into blocks, and small ones are joined. */
static void choose_colour_tasks(Trial *trial, const Sample *amplitude, Tiles *tiles) {
  const Instances *instances = trial->recipe.instances;
  const Pattern parts =
      instances->pattern[instance_of(instances, amplitude->current, amplitude->states)];
  const double sums = amplitude->instances / trial->dag->amplitudes.count;
  const Integers states = sample_states(trial);
  double least = INFINITY;
  for (int depth = 0, previous_count = 0;; depth++) {
    Integers paths = {0};
    list_paths(trial->arena, trial->dag->colour, 1, depth, &paths);
    if (paths.count == previous_count)
      return;
    previous_count = paths.count;
    const int most = smaller(states.count, MOST_JOINED_AMPLITUDES / trial->dag->amplitudes.count);
    const int fewest = dag_narrows_amplitudes(trial->dag); /* whose parts lie together */
    for (int joined = fewest; joined <= larger(fewest, most); joined = larger(1, 2 * joined)) {
      if (joined)
        recipe_for_colours(&trial->recipe, paths.at[0], states.at, joined);
      else
        recipe_for_colour(&trial->recipe, paths.at[0], lowest_bit(parts), amplitude->states);
      const double cost =
          try_colour_tasks(trial, paths.count, sums * (joined ? 1.0 / joined : bit_count(parts)));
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
  Sample *samples = NEW(arena, Sample, families->count);
  const int reals = take_samples(schedule, families, storage, samples);
  Table arguments = {0};
  const Strategy *strategy = &schedule->strategy;
  const Seating seating =
      seating_create(dag->request, strategy, workspace_block_events(dag->request, strategy, reals));
  Trial trial = {arena,
                 scratch,
                 dag,
                 recipe_create(arena, schedule->instances, storage, &arguments),
                 {dag->request, strategy, seating, reals}};
  Tiles tiles = {.of = NEW(arena, Tile, families->count)};
  for (int family = 0; family < families->count; family++) {
    if (samples[family].instances == 0)
      continue;
    tiles.of[family] = choose_tile(&trial, &samples[family]);
    if (dag->currents.at[samples[family].current].key.kind == CURRENT_AMPLITUDE)
      choose_colour_tasks(&trial, &samples[family], &tiles);
  }
  return tiles;
}
