#include "sigmakin/schedule/sequence.h"

#include "support/bits.h"

#include <stdlib.h>

typedef struct {
  unsigned key;
  int id;
} Entry;

static int compare_entries(const void *left, const void *right) {
  const Entry *a = left;
  const Entry *b = right;
  return a->key == b->key ? a->id - b->id : a->key < b->key ? -1 : 1;
}

/* Gives each leg the number of its pair's first. */
static void pair_legs(const Dag *dag, unsigned pair[MAX_LEGS]) {
  unsigned single = (1U << dag->leg_count) - 1;
  for (int leg = 0; leg < dag->leg_count; leg++)
    pair[leg] = (unsigned)leg;
  for (int first = 0; first < dag->leg_count; first++)
    for (int second = first + 1; second < dag->leg_count && has_bit(single, first); second++)
      if (has_bit(single, second) && dag->legs[first].particle == dag->legs[second].particle) {
        single &= ~(1U << first | 1U << second);
        pair[second] = (unsigned)first;
      }
}

int *sequence_of_currents(Arena *arena, const Dag *dag) {
  unsigned pair[MAX_LEGS];
  pair_legs(dag, pair);
  Entry *entries = NEW(arena, Entry, dag->currents.count);
  for (int id = 0; id < dag->currents.count; id++) {
    const Current *current = &dag->currents.at[id];
    entries[id].id = id;
    for (int k = 0; k < bit_count(current->key.legs) && dag->request->machine.kind == MACHINE_GPU;
         k++)
      entries[id].key = entries[id].key * MAX_LEGS + pair[current->order[k]];
  }
  qsort(entries, (size_t)dag->currents.count, sizeof *entries, compare_entries);
  int *sequence = NEW(arena, int, dag->currents.count);
  for (int k = 0; k < dag->currents.count; k++)
    sequence[k] = entries[k].id;
  return sequence;
}

static LegList legs_by_work(const Instances *instances, const Storage *storage, unsigned legs) {
  const Dag *dag = instances->dag;
  long long work[MAX_LEGS] = {0};
  for (int id = 0; id < dag->currents.count; id++) {
    const Current *current = &dag->currents.at[id];
    for (int i = instances->first[id];
         i < instances->first[id + 1] && storage[id] == STORAGE_CHUNKED; i++)
      for (unsigned rest = current->key.legs & legs; rest && instances->pattern[i];
           rest &= rest - 1)
        work[lowest_bit(rest)] += current->term_count;
  }
  LegList list = {0};
  while (legs) {
    int least = lowest_bit(legs);
    for (unsigned rest = legs; rest; rest &= rest - 1)
      least = work[lowest_bit(rest)] < work[least] ? lowest_bit(rest) : least;
    list.leg[list.count++] = (signed char)least;
    legs &= ~(1U << least);
  }
  return list;
}

static bool chunk_contributes(const Instances *instances, unsigned chunk_legs, States states) {
  const LegList others = leg_list(((1U << instances->dag->leg_count) - 1) & ~chunk_legs);
  do
    if (states_contribute(instances, states))
      return true;
  while (states_next(instances->dag, &others, &states));
  return false;
}

/* A Gray code: each leg counts up and down in turn. */
Integers sequence_of_chunks(Arena *arena, const Instances *instances, const Storage *storage,
                            unsigned chunk_legs) {
  const Dag *dag = instances->dag;
  const LegList legs = legs_by_work(instances, storage, chunk_legs);
  Integers chunks = {0};
  for (int number = 0; number < states_count(dag, chunk_legs); number++) {
    States states = 0;
    for (int k = 0, rest = number; k < legs.count; k++) {
      const int count = dag->legs[legs.leg[k]].states;
      const int digit = rest % count;
      rest /= count;
      states |= (States)(rest % 2 ? count - 1 - digit : digit) << 2 * legs.leg[k];
    }
    if (chunk_contributes(instances, chunk_legs, states))
      PUSH(arena, chunks, (int)states);
  }
  return chunks;
}
