#include "sigmakin/banks.h"

#include "support/bits.h"

enum { BANK_BYTES = 128, MOST_BANKS = 16, MOST_SWEEPS = 12 };

/* A record is read together with `other`, in conflict if its bank is the other's plus `shift`. */
typedef struct {
  int other;
  short shift, weight;
} Neighbour;

typedef struct {
  int bank;
  int conflicts[MOST_BANKS]; /* if it began in each bank, with the others where they are */
  ARRAY(Neighbour) neighbours;
} Record;

typedef struct {
  Arena *arena;
  Workspace *workspace;
  int banks; /* each a pair wide for all the block's events; a power of two */
  int *first_record;
  Record *records;
} Spreader;

int banks_tasks_at_once(const Request *request, int block_events) {
  if (request->machine.kind != MACHINE_GPU)
    return 1;
  return larger(1, BANK_BYTES / (2 * request->real_bytes * block_events));
}

static int bank_at(const Spreader *spreader, const Region *region, int position) {
  return (region->start + position * region->stride) / 2 % spreader->banks;
}

static void link_slots(Spreader *spreader, const int *slots, int count, int weight) {
  for (int i = 0; i < count; i++)
    for (int j = 0; j < count; j++) {
      const Slot a = spreader->workspace->slots.at[slots[i]];
      const Slot b = spreader->workspace->slots.at[slots[j]];
      const int record = spreader->first_record[a.region] + a.record;
      const int other = spreader->first_record[b.region] + b.record;
      const int shift = (b.offset / 2 - a.offset / 2) & (spreader->banks - 1);
      if (record != other)
        PUSH(spreader->arena, spreader->records[record].neighbours,
             (Neighbour){other, (short)shift, (short)weight});
    }
}

/* Tasks that read one slot share the access. */
static void link_run(Spreader *spreader, const Codelet *codelet, Run run, const Step *step) {
  for (int first = 0; first < run.tasks; first += spreader->banks) {
    int slots[MOST_BANKS];
    int count = 0;
    for (int task = first; task < smaller(first + spreader->banks, run.tasks); task++) {
      slots[count] =
          codelet->values.at[(run.first_task + task) * codelet->column_count + step->column[0]] / 2;
      int known = 0;
      while (slots[known] != slots[count])
        known++;
      count += known == count;
    }
    link_slots(spreader, slots, count, divide_up(bit_count(step->pattern), 2));
  }
}

static void link_records(Spreader *spreader, const Schedule *schedule) {
  for (int phase = 0; phase < schedule->phases.count; phase++)
    for (int k = 0; k < schedule->phases.at[phase].count; k++) {
      const Run run = schedule->phases.at[phase].at[k];
      const Codelet *codelet = &schedule->codelets.at[run.codelet];
      for (int s = 0; s < codelet->step_count && codelet->current != NO_CURRENT; s++)
        if (codelet->steps[s].kind == STEP_LOAD || codelet->steps[s].kind == STEP_STORE)
          link_run(spreader, codelet, run, &codelet->steps[s]);
    }
}

/* Adds (1) or removes (-1) what a record means for its neighbours. */
static void announce(Spreader *spreader, const Record *record, int sign) {
  for (int k = 0; k < record->neighbours.count; k++) {
    const Neighbour neighbour = record->neighbours.at[k];
    const int bank = (record->bank - neighbour.shift) & (spreader->banks - 1);
    spreader->records[neighbour.other].conflicts[bank] += sign * neighbour.weight;
  }
}

/* Returns by how much the conflicts fall. */
static int move(Spreader *spreader, Record *record, int bank) {
  const int gain = record->conflicts[record->bank] - record->conflicts[bank];
  announce(spreader, record, -1);
  record->bank = bank;
  announce(spreader, record, 1);
  return gain;
}

/* Lets a record trade places with the one that promises most. Returns whether that helped. */
static bool trade(Spreader *spreader, Region *region, Record *records, int own) {
  Record *record = &records[own];
  const int home = record->bank;
  int partner = own;
  int most = 0;
  for (int other = 0; other < region->records && record->conflicts[home]; other++) {
    const int bank = records[other].bank;
    const int gain = record->conflicts[home] - record->conflicts[bank] +
                     records[other].conflicts[bank] - records[other].conflicts[home];
    if (gain > most) {
      most = gain;
      partner = other;
    }
  }
  if (partner == own)
    return false;
  const int away = records[partner].bank;
  const int gain = move(spreader, record, away);
  if (gain + move(spreader, &records[partner], home) <= 0) { /* the two are neighbours */
    move(spreader, record, home);
    move(spreader, &records[partner], away);
    return false;
  }
  const int position = region->position[own];
  region->position[own] = region->position[partner];
  region->position[partner] = position;
  return true;
}

void banks_spread(Arena *scratch, Workspace *workspace, const Schedule *schedule) {
  const int regions = workspace->regions.count;
  Spreader spreader = {
      .arena = scratch,
      .workspace = workspace,
      .banks = banks_tasks_at_once(schedule->instances->plan->request, schedule->block_events),
      .first_record = NEW(scratch, int, regions + 1)};
  for (int r = 0; r < regions; r++)
    spreader.first_record[r + 1] = spreader.first_record[r] + workspace->regions.at[r].records;
  spreader.records = NEW(scratch, Record, spreader.first_record[regions]);
  link_records(&spreader, schedule);
  for (int r = 0; r < regions; r++)
    for (int k = 0; k < workspace->regions.at[r].records; k++) {
      Record *record = &spreader.records[spreader.first_record[r] + k];
      record->bank = bank_at(&spreader, &workspace->regions.at[r], k);
      announce(&spreader, record, 1);
    }
  bool improved = true;
  for (int sweep = 0; sweep < MOST_SWEEPS && improved; sweep++) {
    improved = false;
    for (int r = 0; r < regions; r++) {
      Region *region = &workspace->regions.at[r];
      for (int k = 0; k < region->records && !region->in_order; k++)
        improved |= trade(&spreader, region, spreader.records + spreader.first_record[r], k);
    }
  }
}
