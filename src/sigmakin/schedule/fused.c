/* The fused schedule: the whole process as one piece of straight-line code, whose values stay in
 * one thread or lane. It is the faster schedule for small processes. With outer legs, the code has
 * just one state of each, and runs once for each pass. That repeats some work, but makes the code
 * shorter and keeps fewer values live. */
#include "sigmakin/schedule/schedule.h"

#include "expr/recompute.h"
#include "sigmakin/schedule/sequence.h"
#include "support/bits.h"

int fused_state_orders(const Dag *dag) {
  int orders = 1;
  for (int k = 2; k <= dag->leg_count; k++)
    orders *= k;
  return orders;
}

/* Returns permutation number `order` of the legs. The sum over states is nested in that order,
 * which decides how long each current stays live, and so the register pressure. */
static LegList permuted_legs(const Dag *dag, int order) {
  LegList legs = {0};
  for (unsigned rest = (1U << dag->leg_count) - 1; rest;) {
    const LegList choices = leg_list(rest);
    const signed char leg = choices.leg[order % choices.count];
    order /= choices.count;
    legs.leg[legs.count++] = leg;
    rest &= ~(1U << leg);
  }
  return legs;
}

/* Whether the spinors may stay unnormalised until the end. The amplitudes then grow by a power of
 * the energy with each fermion, which can overflow a float unless there are few legs. */
static bool has_range_for_late_norms(const Dag *dag) {
  enum { MOST_LEGS_IN_FLOAT = 4 };
  return request_current_bytes(dag->request) == sizeof(double) &&
         (!dag_narrows_amplitudes(dag) || dag->leg_count <= MOST_LEGS_IN_FLOAT);
}

/* Whether factoring pays depends on what the states share, so it is simply tried. */
static Codelet shortest_codelet(Arena *arena, Arena *scratch, const Dag *dag, Codelet unfinished) {
  Codelet best = {0};
  for (Factoring factoring = FACTOR_NEITHER; factoring < FACTORINGS; factoring++) {
    Codelet codelet = unfinished;
    codelet_finish(arena, scratch, dag, (Shortcuts){has_range_for_late_norms(dag), factoring},
                   &codelet);
    if (best.tasks && codelet.code.operations >= best.code.operations)
      break;
    best = codelet;
  }
  return best;
}

/* Returns a codelet with a task for each pass. */
static Codelet list_passes(Arena *arena, Schedule *schedule) {
  const Instances *instances = schedule->instances;
  const Dag *dag = instances->dag;
  const Strategy *strategy = &schedule->strategy;
  Storage *storage = NEW(arena, Storage, dag->currents.count);
  for (int id = 0; id < dag->currents.count; id++)
    storage[id] = STORAGE_RECOMPUTED;
  Recipe recipe = recipe_create(arena, instances, storage, &schedule->arguments, false);
  recipe.chooses_states = true;
  const LegList legs = permuted_legs(dag, strategy->state_order), outer = leg_list(dag->outer_legs);
  const Cuts cuts =
      strategy->cut_order ? cut_order_find(arena, instances, strategy->cut_order - 1) : (Cuts){0};
  Codelet codelet = {0};
  for (int pass = 0; pass < dag_all_states(dag, dag->outer_legs); pass++) {
    recipe.pass = sequence_state(dag, &outer, pass);
    if (strategy->cut_order)
      recipe_for_cuts(&recipe, cuts);
    else
      recipe_for_process(&recipe, &legs);
    if (!pass)
      codelet = codelet_create(arena, &recipe, NO_CURRENT);
    codelet_add_task(arena, &codelet, &recipe);
  }
  return codelet;
}

Schedule *schedule_fused(Arena *arena, Arena *scratch, const Instances *instances,
                         const Strategy *strategy) {
  Schedule *schedule = schedule_create(arena, instances, strategy);
  Codelet codelet = shortest_codelet(arena, scratch, instances->dag, list_passes(arena, schedule));
  if (strategy->most_live)
    codelet.code = recompute_values(arena, scratch, &codelet.code, strategy->most_live);
  arena_clear(scratch);
  PUSH(arena, schedule->codelets, codelet);
  Runs runs = {0};
  PUSH(arena, runs, (Run){0, 0, codelet.tasks});
  PUSH(arena, schedule->phases, runs);
  return schedule;
}
