/* The fused schedule: the whole process as one piece of straight-line code. */
#include "sigmakin/schedule/schedule.h"

#include "support/bits.h"

int fused_state_orders(const Dag *dag) {
  int orders = 1;
  for (int k = 2; k <= dag->leg_count; k++)
    orders *= k;
  return orders;
}

/* Permutation number `order` of the legs. The order decides how long each current stays live. */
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

/* Spinors without their norms would take a float out of its range, unless they are few. */
static bool has_range_for_late_norms(const Dag *dag) {
  enum { MOST_LEGS_IN_FLOAT = 4 };
  return request_current_bytes(dag->request) == sizeof(double) &&
         (!dag_narrows_amplitudes(dag) || dag->leg_count <= MOST_LEGS_IN_FLOAT);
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
  Codelet codelet = codelet_create(arena, &recipe, NO_CURRENT);
  codelet_add_task(arena, &codelet, &recipe);
  codelet_finish(arena, scratch, dag, has_range_for_late_norms(dag), &codelet);
  PUSH(arena, schedule->codelets, codelet);
  Runs runs = {0};
  PUSH(arena, runs, (Run){0, 0, 1});
  PUSH(arena, schedule->phases, runs);
  return schedule;
}
