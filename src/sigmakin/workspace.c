#include "sigmakin/workspace.h"

#include "sigmakin/banks.h"
#include "support/bits.h"

#include <stdlib.h>

enum { DRIVER_BYTES_PER_BLOCK = 1024 };

int workspace_object_reals(const Request *request, Pattern pattern) {
  const int reals = bit_count(pattern);
  return request->machine.kind == MACHINE_GPU ? reals + reals % 2 : reals;
}

int workspace_staggered(int reals) {
  return reals && reals % 4 == 0 ? reals + 2 : reals;
}

int workspace_block_bytes(const Request *request, const Strategy *strategy) {
  const Machine *machine = &request->machine;
  return smaller(machine->block_shared,
                 machine->processor_shared / strategy->processor_blocks - DRIVER_BYTES_PER_BLOCK);
}

int workspace_block_events(const Request *request, const Strategy *strategy, int reals) {
  int events = 1;
  while (request->machine.kind == MACHINE_GPU && events < request->machine.warp &&
         2LL * events * reals * request->real_bytes <= workspace_block_bytes(request, strategy))
    events *= 2;
  return events;
}

static int region_reals(const Region *region) {
  return region->records * region->stride;
}

static int larger_first(const void *left, const void *right) {
  const Region *a = *(const Region *const *)left;
  const Region *b = *(const Region *const *)right;
  return region_reals(a) != region_reals(b) ? region_reals(b) - region_reals(a) : (int)(a - b);
}

/* The largest regions first, each at the lowest place that is free for its whole life. */
static int pack(Arena *scratch, Workspace *workspace, bool staggered) {
  const int count = workspace->regions.count;
  Region **regions = NEW(scratch, Region *, count);
  for (int k = 0; k < count; k++) {
    Region *region = regions[k] = &workspace->regions.at[k];
    region->stride = staggered ? workspace_staggered(region->record_reals) : region->record_reals;
  }
  qsort(regions, (size_t)count, sizeof(Region *), larger_first);
  int size = 0;
  for (int placed = 0; placed < count; placed++) { /* those before it are sorted by place */
    Region *region = regions[placed];
    region->start = 0;
    for (int k = 0; k < placed && regions[k]->start < region->start + region_reals(region); k++)
      if (regions[k]->first_phase <= region->last_phase &&
          region->first_phase <= regions[k]->last_phase)
        region->start = larger(region->start, regions[k]->start + region_reals(regions[k]));
    int at = placed;
    for (; at > 0 && regions[at - 1]->start > region->start; at--)
      regions[at] = regions[at - 1];
    regions[at] = region;
    size = larger(size, region->start + region_reals(region));
  }
  return size;
}

static int place_of(const Workspace *workspace, int value, int block_events) {
  const Slot slot = workspace->slots.at[value / 2];
  const Region *region = &workspace->regions.at[slot.region];
  const int real =
      region->start + region->position[slot.record] * region->stride + slot.offset + value % 2;
  return real / 2 * 2 * block_events + real % 2;
}

void workspace_settle(Arena *scratch, Workspace *workspace, Schedule *schedule) {
  const Request *request = schedule->instances->plan->request;
  schedule->workspace_reals = pack(scratch, workspace, false);
  schedule->block_events =
      workspace_block_events(request, &schedule->strategy, schedule->workspace_reals);
  for (int r = 0; r < workspace->regions.count; r++) {
    Region *region = &workspace->regions.at[r];
    region->position = NEW(scratch, int, region->records);
    for (int k = 0; k < region->records; k++)
      region->position[k] = k;
  }
  /* Enough interleaved events fill all the banks by themselves. */
  if (banks_tasks_at_once(request, schedule->block_events) > 1) {
    schedule->workspace_reals = pack(scratch, workspace, true);
    schedule->block_events =
        workspace_block_events(request, &schedule->strategy, schedule->workspace_reals);
    if (schedule->strategy.spread_banks)
      banks_spread(scratch, workspace, schedule);
  }
  for (int k = 0; k < schedule->codelets.count; k++) {
    const Codelet *codelet = &schedule->codelets.at[k];
    for (int i = 0; i < codelet->values.count; i++)
      if (codelet->kinds[i % codelet->column_count] == COLUMN_PLACE)
        codelet->values.at[i] = place_of(workspace, codelet->values.at[i], schedule->block_events);
  }
}
