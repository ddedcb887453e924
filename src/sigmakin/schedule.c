#include "sigmakin/schedule.h"

Schedule *schedule_create(Arena *arena, const Instances *instances, const Strategy *strategy) {
  Schedule *schedule = NEW(arena, Schedule, 1);
  *schedule = (Schedule){.instances = instances, .strategy = *strategy, .block_events = 1};
  table_intern(arena, &schedule->arguments, &instances->plan->normalisation, sizeof(Factor));
  return schedule;
}

uint64_t schedule_operations(const Schedule *schedule) {
  uint64_t operations = 0;
  for (int k = 0; k < schedule->codelets.count; k++) {
    const Codelet *codelet = &schedule->codelets.at[k];
    const bool has_result = codelet->current == NO_CURRENT; /* which is added or normalised */
    operations += (uint64_t)codelet->tasks * (uint64_t)(codelet->code.operations + has_result);
  }
  return operations;
}
