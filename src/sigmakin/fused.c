/* The fused schedule: the whole process as one piece of straight-line code. */
#include "sigmakin/schedule.h"

#include "support/bits.h"

int fused_state_orders(const Plan *plan) {
  int orders = 1;
  for (int k = 2; k <= plan->leg_count; k++)
    orders *= k;
  return orders;
}

/* Permutation number `order` of the legs. The order decides how long each current stays live. */
static LegList permuted_legs(const Plan *plan, int order) {
  LegList legs = {0};
  for (unsigned rest = (1U << plan->leg_count) - 1; rest;) {
    const LegList choices = leg_list(rest);
    const signed char leg = choices.leg[order % choices.count];
    order /= choices.count;
    legs.leg[legs.count++] = leg;
    rest &= ~(1U << leg);
  }
  return legs;
}

/* Spinors without their norms would take a float out of its range, unless they are few. */
static bool has_range_for_late_norms(const Plan *plan) {
  enum { MOST_LEGS_IN_FLOAT = 4 };
  return request_current_bytes(plan->request) == sizeof(double) &&
         (!plan_narrows_amplitudes(plan) || plan->leg_count <= MOST_LEGS_IN_FLOAT);
}

Schedule *schedule_fused(Arena *arena, Arena *scratch, const Instances *instances,
                         const Strategy *strategy) {
  const Plan *plan = instances->plan;
  Schedule *schedule = schedule_create(arena, instances, strategy);
  Storage *storage = NEW(arena, Storage, plan->currents.count);
  for (int id = 0; id < plan->currents.count; id++)
    storage[id] = STORAGE_RECOMPUTED;
  Recipe recipe = recipe_create(arena, instances, storage, &schedule->arguments);
  const LegList legs = permuted_legs(plan, strategy->state_order);
  recipe_for_process(&recipe, &legs);
  Codelet codelet = codelet_create(arena, &recipe, NO_CURRENT);
  codelet_add_task(arena, &codelet, &recipe);
  codelet_finish(arena, scratch, plan, has_range_for_late_norms(plan), &codelet);
  PUSH(arena, schedule->codelets, codelet);
  Runs runs = {0};
  PUSH(arena, runs, (Run){0, 0, 1});
  PUSH(arena, schedule->phases, runs);
  return schedule;
}
