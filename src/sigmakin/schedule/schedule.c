#include "sigmakin/schedule/schedule.h"

#include "sigmakin/amplitude/outputs.h"

#include <limits.h>

Schedule *schedule_create(Arena *arena, const Instances *instances, const Strategy *strategy) {
  Schedule *schedule = NEW(arena, Schedule, 1);
  *schedule = (Schedule){.instances = instances, .strategy = *strategy, .pair_stride = 1};
  const Dag *dag = instances->dag;
  schedule->warp_layout = warp_layout_create(dag->request, strategy, 1);
  const bool runs = request_takes(dag->request, INPUT_ALPHA_S);
  schedule->strong_order = !runs ? 0 : model_strong_power(dag->model, &dag->normalisation) / 2;
  /* Argument 1 is 1 / alpha_s. It is 0 instead if no term has the strong coupling, so that such a
   * process also works with a card that lacks alpha_s. */
  bool strong = schedule->strong_order > 0;
  for (int k = 0; k < dag->amplitudes.count && runs; k++) {
    const Current *amplitude = &dag->currents.at[dag->amplitudes.at[k]];
    for (int t = 0; t < amplitude->term_count; t++)
      strong |= model_strong_power(dag->model, &amplitude->terms[t].factor) != 0;
  }
  const Factor inverse = factor_with(factor_fraction(strong, 1), dag->model->alpha_s, -strong);
  table_intern(arena, &schedule->arguments, &dag->normalisation, sizeof(Factor));
  table_intern(arena, &schedule->arguments, &inverse, sizeof inverse);
  return schedule;
}

bool schedule_has_short_entries(const Schedule *schedule) {
  return schedule_places(schedule) <= USHRT_MAX &&
         breakdown_count(schedule->instances->dag) <= USHRT_MAX;
}

int schedule_original_phase(const Schedule *schedule, int phase) {
  int first = 0;
  while (schedule->phases.at[first].at != schedule->phases.at[phase].at)
    first++;
  return first;
}

int schedule_places(const Schedule *schedule) {
  return schedule->workspace_reals *
         (schedule->strategy.global_workspace ? schedule->warp_layout.events : 1);
}

int schedule_statements(const Schedule *schedule) {
  int statements = 0;
  for (int k = 0; k < schedule->codelets.count; k++)
    statements += schedule->codelets.at[k].code.nodes.count;
  return statements;
}

bool schedule_is_long(const Schedule *schedule) {
  enum { MOST_INLINED_STATEMENTS = 100000 };
  return schedule->strategy.staged && schedule_statements(schedule) > MOST_INLINED_STATEMENTS;
}

uint64_t schedule_operations(const Schedule *schedule) {
  uint64_t operations = 0;
  for (int k = 0; k < schedule->codelets.count; k++) {
    const Codelet *codelet = &schedule->codelets.at[k];
    /* Adding a task's result to |M|^2, or normalising it, takes one more operation. */
    const bool has_result = codelet->current == NO_CURRENT;
    operations += (uint64_t)codelet->executions * (uint64_t)(codelet->code.operations + has_result);
  }
  return operations;
}
