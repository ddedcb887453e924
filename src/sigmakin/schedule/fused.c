/* The fused schedule: the whole process as one piece of straight-line code, with no workspace. It
 * is the faster schedule for small processes, whose live values nearly fit in registers. */
#include "sigmakin/schedule/schedule.h"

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
static Codelet shortest_codelet(Arena *arena, Arena *scratch, const Recipe *recipe) {
  const Dag *dag = recipe->instances->dag;
  Codelet best = {0};
  for (Factoring factoring = FACTOR_NEITHER; factoring < FACTORINGS; factoring++) {
    Codelet codelet = codelet_create(arena, recipe, NO_CURRENT);
    codelet_add_task(arena, &codelet, recipe);
    codelet_finish(arena, scratch, dag, (Shortcuts){has_range_for_late_norms(dag), factoring},
                   &codelet);
    if (best.tasks && codelet.code.operations >= best.code.operations)
      break;
    best = codelet;
  }
  return best;
}

Schedule *schedule_fused(Arena *arena, Arena *scratch, const Instances *instances,
                         const Strategy *strategy) {
  const Dag *dag = instances->dag;
  Schedule *schedule = schedule_create(arena, instances, strategy);
  Storage *storage = NEW(arena, Storage, dag->currents.count);
  for (int id = 0; id < dag->currents.count; id++)
    storage[id] = STORAGE_RECOMPUTED;
  Recipe recipe = recipe_create(arena, instances, storage, &schedule->arguments);
  const LegList legs = permuted_legs(dag, strategy->state_order);
  recipe_for_process(&recipe, &legs);
  PUSH(arena, schedule->codelets, shortest_codelet(arena, scratch, &recipe));
  Runs runs = {0};
  PUSH(arena, runs, (Run){0, 0, 1});
  PUSH(arena, schedule->phases, runs);
  return schedule;
}
