/* Packs objects with known lifetimes into the workspace, by first fit.
 *
 * The objects are sorted into classes of equal size and lifetime, and each class takes the lowest
 * gap that is free throughout that lifetime. Where bank conflicts are possible, the workspace is
 * seen as a column for each bank of shared memory, and every object is put within one column.
 * Elsewhere there is one column. */
#include "sigmakin/schedule/workspace.h"

#include "sigmakin/schedule/banks.h"
#include "support/bits.h"

#include <limits.h>
#include <stdlib.h>

enum { DRIVER_BYTES_PER_BLOCK = 1024, CACHE_LINE_BYTES = 128 };

/* Consecutive objects that are placed side by side, as one. */
typedef struct {
  int reals, first_phase, last_phase;
  int first_object, objects;
} Allocation;

typedef ARRAY(Allocation) Allocations;

/* The reals [start, end) of one column, during a range of phases. */
typedef struct {
  int start, end, first_phase, last_phase;
} Extent;

typedef ARRAY(Extent) Extents;

int workspace_object_reals(const Request *request, Pattern pattern) {
  const int reals = bit_count(pattern);
  return request->machine.kind == MACHINE_GPU ? reals + reals % 2 : reals;
}

bool workspace_is_shared(const Request *request, const Strategy *strategy) {
  return request->machine.kind == MACHINE_GPU && !strategy->global_workspace;
}

bool workspace_has_rows(const Request *request, const Strategy *strategy) {
  return workspace_is_shared(request, strategy) ||
         (strategy->global_workspace && strategy->block_events == 1);
}

int workspace_block_bytes(const Request *request, const Strategy *strategy) {
  const Machine *machine = &request->machine;
  return smaller(machine->block_shared,
                 machine->processor_shared / strategy->processor_blocks - DRIVER_BYTES_PER_BLOCK);
}

/* Each event's workspace is rounded up to whole rows of banks. It gets one row more, so that each
 * event can start in a different bank. */
int workspace_shared_bytes(const Request *request, const Strategy *strategy, int reals,
                           int events) {
  const int row = 2 * warp_layout_create(request, strategy, events).banks;
  const int room = strategy->global_workspace ? 0 : (divide_up(reals, row) + 1) * row;
  return events * room * request_current_bytes(request) +
         strategy->block_threads * request->real_bytes;
}

int workspace_block_events(const Request *request, const Strategy *strategy, int reals) {
  if (strategy->block_events || !workspace_is_shared(request, strategy))
    return larger(1, strategy->block_events);
  int events = 1;
  while (events < request->machine.warp &&
         workspace_shared_bytes(request, strategy, reals, 2 * events) <=
             workspace_block_bytes(request, strategy))
    events *= 2;
  return events;
}

static Allocations list_allocations(Arena *scratch, const Workspace *workspace, bool joined) {
  Allocations allocations = {0};
  for (int k = 0; k < workspace->objects.count; k++) {
    const WorkspaceObject *object = &workspace->objects.at[k];
    if (!allocations.count || !joined || !object->follows)
      PUSH(scratch, allocations,
           (Allocation){.first_phase = object->first_phase, .first_object = k});
    Allocation *allocation = &allocations.at[allocations.count - 1];
    allocation->reals += object->reals;
    allocation->last_phase = larger(allocation->last_phase, object->last_phase);
    allocation->objects++;
  }
  return allocations;
}

/* Long-lived objects are placed first, at the lowest addresses, which leaves fewer holes. */
static int compare_classes(const Allocation *a, const Allocation *b) {
  const int longer = (b->last_phase - b->first_phase) - (a->last_phase - a->first_phase);
  return longer                 ? longer
         : a->reals != b->reals ? b->reals - a->reals
                                : a->first_phase - b->first_phase;
}

static int compare_allocations(const void *left, const void *right) {
  const Allocation *a = left;
  const Allocation *b = right;
  const int order = compare_classes(a, b);
  return order ? order : a->first_object - b->first_object;
}

/* Returns the lowest gap of at least `reals` that is free throughout the allocation's lifetime. The
 * column's occupied extents are sorted by their starts. */
static Extent find_gap(Extents column, const Allocation *allocation, int reals) {
  Extent gap = {0, INT_MAX, allocation->first_phase, allocation->last_phase};
  for (const Extent *extent = column.at; extent < column.at + column.count && gap.end == INT_MAX;
       extent++) {
    if (extent->first_phase > gap.last_phase || extent->last_phase < gap.first_phase)
      continue;
    if (extent->start - gap.start >= reals)
      gap.end = extent->start;
    else
      gap.start = larger(gap.start, extent->end);
  }
  return gap;
}

static void add_extent(Arena *scratch, Extents *column, Extent extent) {
  PUSH(scratch, *column, extent);
  int at = column->count - 1;
  for (; at > 0 && column->at[at - 1].start > extent.start; at--)
    column->at[at] = column->at[at - 1];
  column->at[at] = extent;
}

/* Places the allocations of one class. It finds a gap in each column for an equal share of them,
 * and puts each allocation in the column that is filled least far. Returns the highest end that it
 * reaches. */
static int place_class(Arena *scratch, Workspace *workspace, const Allocation *allocations,
                       int count, int columns, Extents *taken) {
  Extent gaps[MOST_BANKS] = {0};
  int top[MOST_BANKS] = {0};
  for (int column = 0; column < columns; column++) {
    gaps[column] =
        find_gap(taken[column], allocations, divide_up(count, columns) * allocations->reals);
    top[column] = gaps[column].start;
  }
  int height = 0;
  for (const Allocation *allocation = allocations; allocation < allocations + count; allocation++) {
    int lowest = 0;
    for (int column = 1; column < columns; column++)
      if (gaps[lowest].end - top[lowest] < allocation->reals ||
          (top[column] < top[lowest] && gaps[column].end - top[column] >= allocation->reals))
        lowest = column;
    for (int k = 0; k < allocation->objects; k++) {
      WorkspaceObject *object = &workspace->objects.at[allocation->first_object + k];
      object->place = top[lowest] * columns + 2 * lowest;
      object->class = allocations->first_object;
      top[lowest] += object->reals;
    }
    height = larger(height, top[lowest]);
  }
  for (int column = 0; column < columns; column++) {
    gaps[column].end = top[column];
    if (top[column] > gaps[column].start)
      add_extent(scratch, &taken[column], gaps[column]);
  }
  return height;
}

/* Places all objects in so many columns. With more than one column, objects are not joined to those
 * that they follow, so that each can have its own bank. */
static void pack(Arena *scratch, Workspace *workspace, Schedule *schedule, int columns) {
  const Allocations allocations = list_allocations(scratch, workspace, columns == 1);
  if (allocations.count)
    qsort(allocations.at, (size_t)allocations.count, sizeof(Allocation), compare_allocations);
  Extents taken[MOST_BANKS] = {0};
  schedule->workspace_reals = 0;
  for (int first = 0, end = 0; first < allocations.count; first = end) {
    while (end < allocations.count &&
           !compare_classes(&allocations.at[first], &allocations.at[end]))
      end++;
    const int height =
        place_class(scratch, workspace, allocations.at + first, end - first, columns, taken);
    schedule->workspace_reals = larger(schedule->workspace_reals, height * columns);
  }
  const Request *request = schedule->instances->dag->request;
  schedule->warp_layout = warp_layout_create(
      request, &schedule->strategy,
      workspace_block_events(request, &schedule->strategy, schedule->workspace_reals));
  schedule->pair_stride = columns;
}

static bool can_conflict(WarpLayout warp_layout) {
  return warp_layout.banks > 1 &&
         warp_access_group(warp_layout, warp_layout.quad_bits > 0, false).tasks > 1;
}

void workspace_settle(Arena *scratch, Workspace *workspace, Schedule *schedule) {
  pack(scratch, workspace, schedule, 1);
  if (can_conflict(schedule->warp_layout)) {
    pack(scratch, workspace, schedule, schedule->warp_layout.banks);
    if (schedule->strategy.spread_banks)
      banks_spread(scratch, workspace, schedule);
  }
  if (schedule->strategy.global_workspace && schedule->warp_layout.events == 1) {
    const int pair = 2 * request_current_bytes(schedule->instances->dag->request);
    pack(scratch, workspace, schedule, CACHE_LINE_BYTES / pair);
  } else if (schedule->strategy.global_workspace) {
    schedule->pair_stride = schedule->warp_layout.events;
    for (int k = 0; k < workspace->objects.count; k++)
      workspace->objects.at[k].place *= schedule->pair_stride;
  }
  for (int k = 0; k < schedule->codelets.count; k++) {
    const Codelet *codelet = &schedule->codelets.at[k];
    for (int i = 0; i < codelet->values.count; i++)
      if (codelet->kinds[i % codelet->column_count] == COLUMN_PLACE) {
        int *value = &codelet->values.at[i];
        const InstanceSlot slot = workspace->slots.at[*value / 2];
        *value = schedule_place(schedule, workspace->objects.at[slot.object].place,
                                slot.offset + *value % 2);
      }
  }
}
