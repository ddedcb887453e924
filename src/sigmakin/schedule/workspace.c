#include "sigmakin/schedule/workspace.h"

#include "sigmakin/schedule/banks.h"
#include "support/bits.h"

#include <limits.h>
#include <stdlib.h>

enum { DRIVER_BYTES_PER_BLOCK = 1024 };

/* Objects that follow each other, as they are placed. */
typedef struct {
  int reals, first_phase, last_phase;
  int first_object, objects;
} Record;

typedef ARRAY(Record) Records;

/* A stretch of one column, for some phases. */
typedef struct {
  int start, end, first_phase, last_phase;
} Span;

typedef ARRAY(Span) Spans;

int workspace_object_reals(const Request *request, Pattern pattern) {
  const int reals = bit_count(pattern);
  return request->machine.kind == MACHINE_GPU ? reals + reals % 2 : reals;
}

bool workspace_is_shared(const Request *request, const Strategy *strategy) {
  return request->machine.kind == MACHINE_GPU && !strategy->global_workspace;
}

int workspace_block_bytes(const Request *request, const Strategy *strategy) {
  const Machine *machine = &request->machine;
  return smaller(machine->block_shared,
                 machine->processor_shared / strategy->processor_blocks - DRIVER_BYTES_PER_BLOCK);
}

/* Each event starts in a bank of its own, so its room is whole rows of banks and one more. */
int workspace_shared_bytes(const Request *request, const Strategy *strategy, int reals,
                           int events) {
  const int row = 2 * seating_create(request, strategy, events).banks;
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

static Records list_records(Arena *scratch, const Workspace *workspace, bool joined) {
  Records records = {0};
  for (int k = 0; k < workspace->objects.count; k++) {
    const Object *object = &workspace->objects.at[k];
    if (!records.count || !joined || !object->follows)
      PUSH(scratch, records, (Record){.first_phase = object->first_phase, .first_object = k});
    Record *record = &records.at[records.count - 1];
    record->reals += object->reals;
    record->last_phase = larger(record->last_phase, object->last_phase);
    record->objects++;
  }
  return records;
}

/* Long lives go to the bottom, so that few holes are left. */
static int compare_classes(const Record *a, const Record *b) {
  const int longer = (b->last_phase - b->first_phase) - (a->last_phase - a->first_phase);
  return longer                 ? longer
         : a->reals != b->reals ? b->reals - a->reals
                                : a->first_phase - b->first_phase;
}

static int compare_records(const void *left, const void *right) {
  const Record *a = left;
  const Record *b = right;
  const int order = compare_classes(a, b);
  return order ? order : a->first_object - b->first_object;
}

/* The lowest gap of `reals` that is free for the record's life. A column's spans ascend. */
static Span find_gap(Spans column, const Record *record, int reals) {
  Span gap = {0, INT_MAX, record->first_phase, record->last_phase};
  for (const Span *span = column.at; span < column.at + column.count && gap.end == INT_MAX;
       span++) {
    if (span->first_phase > gap.last_phase || span->last_phase < gap.first_phase)
      continue;
    if (span->start - gap.start >= reals)
      gap.end = span->start;
    else
      gap.start = larger(gap.start, span->end);
  }
  return gap;
}

static void add_span(Arena *scratch, Spans *column, Span span) {
  PUSH(scratch, *column, span);
  int at = column->count - 1;
  for (; at > 0 && column->at[at - 1].start > span.start; at--)
    column->at[at] = column->at[at - 1];
  column->at[at] = span;
}

/* Each column offers a gap for its share of the class, and each record takes the lowest. Returns
 * the greatest height reached. */
static int place_class(Arena *scratch, Workspace *workspace, const Record *records, int count,
                       int columns, Spans *taken) {
  Span gaps[MOST_BANKS] = {0};
  int top[MOST_BANKS] = {0};
  for (int column = 0; column < columns; column++) {
    gaps[column] = find_gap(taken[column], records, divide_up(count, columns) * records->reals);
    top[column] = gaps[column].start;
  }
  int height = 0;
  for (const Record *record = records; record < records + count; record++) {
    int lowest = 0;
    for (int column = 1; column < columns; column++)
      if (gaps[lowest].end - top[lowest] < record->reals ||
          (top[column] < top[lowest] && gaps[column].end - top[column] >= record->reals))
        lowest = column;
    for (int k = 0; k < record->objects; k++) {
      Object *object = &workspace->objects.at[record->first_object + k];
      object->place = top[lowest] * columns + 2 * lowest;
      object->class = records->first_object;
      top[lowest] += object->reals;
    }
    height = larger(height, top[lowest]);
  }
  for (int column = 0; column < columns; column++) {
    gaps[column].end = top[column];
    if (top[column] > gaps[column].start)
      add_span(scratch, &taken[column], gaps[column]);
  }
  return height;
}

/* With several columns, each object lies within one, and is placed by itself. */
static void pack(Arena *scratch, Workspace *workspace, Schedule *schedule, int columns) {
  const Records records = list_records(scratch, workspace, columns == 1);
  if (records.count)
    qsort(records.at, (size_t)records.count, sizeof(Record), compare_records);
  Spans taken[MOST_BANKS] = {0};
  schedule->workspace_reals = 0;
  for (int first = 0, end = 0; first < records.count; first = end) {
    while (end < records.count && !compare_classes(&records.at[first], &records.at[end]))
      end++;
    const int height =
        place_class(scratch, workspace, records.at + first, end - first, columns, taken);
    schedule->workspace_reals = larger(schedule->workspace_reals, height * columns);
  }
  const Request *request = schedule->instances->dag->request;
  schedule->seating = seating_create(
      request, &schedule->strategy,
      workspace_block_events(request, &schedule->strategy, schedule->workspace_reals));
  schedule->pair_stride = columns;
}

static bool can_conflict(Seating seating) {
  return seating.banks > 1 && seating_group(seating, seating.quad_bits > 0, false).tasks > 1;
}

void workspace_settle(Arena *scratch, Workspace *workspace, Schedule *schedule) {
  pack(scratch, workspace, schedule, 1);
  if (can_conflict(schedule->seating)) {
    pack(scratch, workspace, schedule, schedule->seating.banks);
    if (schedule->strategy.spread_banks)
      banks_spread(scratch, workspace, schedule);
  }
  if (schedule->strategy.global_workspace) {
    schedule->pair_stride = schedule->seating.events;
    for (int k = 0; k < workspace->objects.count; k++)
      workspace->objects.at[k].place *= schedule->pair_stride;
  }
  for (int k = 0; k < schedule->codelets.count; k++) {
    const Codelet *codelet = &schedule->codelets.at[k];
    for (int i = 0; i < codelet->values.count; i++)
      if (codelet->kinds[i % codelet->column_count] == COLUMN_PLACE) {
        int *value = &codelet->values.at[i];
        const Slot slot = workspace->slots.at[*value / 2];
        *value = schedule_place(schedule, workspace->objects.at[slot.object].place,
                                slot.offset + *value % 2);
      }
  }
}
