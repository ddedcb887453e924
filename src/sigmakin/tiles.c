#include "sigmakin/tiles.h"

#include "sigmakin/cost.h"
#include "sigmakin/workspace.h"
#include "support/bits.h"

#include <math.h>

enum { MOST_TILE_STATES = 32 };

typedef struct {
  Arena *arena, *scratch;
  const Plan *plan;
  const Strategy *strategy;
  Recipe recipe;
  int block_events;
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

/* What `tasks` tasks like the one in the recipe cost. */
static double try_recipe(Trial *trial, double tasks) {
  Codelet codelet = codelet_create(trial->arena, &trial->recipe, NO_CURRENT);
  codelet_add_task(trial->arena, &codelet, &trial->recipe);
  codelet_finish(trial->arena, trial->scratch, trial->plan, false, &codelet);
  return cost_of_tasks(trial->plan->request, trial->strategy, trial->block_events, &codelet.code,
                       (int)ceil(tasks));
}

/* Adds one leg after another to the tile, the best first, and keeps the best tile on the way. */
static unsigned choose_positions(Trial *trial, const Sample *sample) {
  const Current *current = &trial->plan->currents.at[sample->current];
  const LegList legs =
      tiles_free_legs(current, trial->recipe.storage[sample->current], trial->strategy);
  if (current->key.kind == CURRENT_EXTERNAL)
    return 1; /* a leg's states share nearly all their work */
  recipe_for_tile(&trial->recipe, sample->current, 0, sample->states);
  double least = try_recipe(trial, sample->instances / trial->recipe.outputs.count);
  unsigned best = 0;
  for (unsigned positions = 0, grown = 0;; positions = grown) {
    double least_grown = INFINITY;
    for (int k = 0; k < legs.count; k++) {
      const unsigned tile = tiles_legs(&legs, positions | 1U << k);
      if (has_bit(positions, k) || states_count(trial->plan, tile) > MOST_TILE_STATES)
        continue;
      recipe_for_tile(&trial->recipe, sample->current, tile,
                      states_only(sample->states, ~tile & current->key.legs));
      const double cost = try_recipe(trial, sample->instances / trial->recipe.outputs.count);
      if (cost < least_grown) {
        least_grown = cost;
        grown = positions | 1U << k;
      }
    }
    if (least_grown < least) {
      least = least_grown;
      best = grown;
    }
    if (least_grown > 2 * least)
      return best;
  }
}

/* Takes the member with the most terms. Returns roughly the reals that all families store. */
static int take_samples(const Schedule *schedule, const Families *families, const Storage *storage,
                        Sample *samples) {
  const Instances *instances = schedule->instances;
  const Plan *plan = instances->plan;
  double reals = 0;
  for (int id = 0; id < plan->currents.count; id++) {
    if (families->of[id] == NO_FAMILY || storage[id] == STORAGE_RECOMPUTED)
      continue;
    const Current *current = &plan->currents.at[id];
    const unsigned fixed = storage[id] == STORAGE_CHUNKED ? schedule->strategy.chunk_legs : 0;
    const double share = 1.0 / states_count(plan, current->key.legs & fixed);
    Sample *sample = &samples[families->of[id]];
    const LegList legs = leg_list(current_state_legs(current));
    States states = 0;
    for (int i = instances->first[id]; i < instances->first[id + 1]; i++) {
      if (instances->pattern[i]) {
        if (sample->instances == 0 ||
            current->term_count > plan->currents.at[sample->current].term_count)
          *sample = (Sample){id, states, sample->instances};
        sample->instances += share;
        reals += share * workspace_object_reals(plan->request, instances->pattern[i]);
      }
      states_next(plan, &legs, &states);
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

static Integers choose_colour_paths(Trial *trial, const Sample *amplitude) {
  const Instances *instances = trial->recipe.instances;
  const Pattern parts =
      instances->pattern[instance_of(instances, amplitude->current, amplitude->states)];
  const double sums = amplitude->instances * bit_count(parts) / trial->plan->amplitudes.count;
  Integers best = {0};
  double least = INFINITY;
  for (int depth = 0, previous_count = 0;; depth++) {
    Integers paths = {0};
    list_paths(trial->arena, trial->plan->colour, 1, depth, &paths);
    if (paths.count == previous_count)
      return best;
    previous_count = paths.count;
    recipe_for_colour(&trial->recipe, paths.at[0], lowest_bit(parts), amplitude->states);
    const double cost = try_recipe(trial, sums * paths.count);
    if (cost < least) {
      least = cost;
      best = paths;
    }
  }
}

Tiles tiles_choose(Arena *arena, Arena *scratch, const Schedule *schedule, const Families *families,
                   const Storage *storage) {
  const Plan *plan = schedule->instances->plan;
  Sample *samples = NEW(arena, Sample, families->count);
  const int reals = take_samples(schedule, families, storage, samples);
  Table arguments = {0};
  Trial trial = {arena,
                 scratch,
                 plan,
                 &schedule->strategy,
                 recipe_create(arena, schedule->instances, storage, &arguments),
                 workspace_block_events(plan->request, &schedule->strategy, reals)};
  Tiles tiles = {.positions = NEW(arena, unsigned, families->count)};
  for (int family = 0; family < families->count; family++) {
    if (samples[family].instances == 0)
      continue;
    tiles.positions[family] = choose_positions(&trial, &samples[family]);
    if (plan->currents.at[samples[family].current].key.kind == CURRENT_AMPLITUDE)
      tiles.colour_paths = choose_colour_paths(&trial, &samples[family]);
  }
  return tiles;
}
