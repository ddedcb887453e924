/* Orders currents so as to avoid bank conflicts, and chunks so as to avoid recomputation. */
#include "sigmakin/schedule/sequence.h"

#include "support/bits.h"

#include <stdlib.h>

typedef struct {
  uint64_t key;
  int id;
} KeyedCurrent;

static int compare_keys(const void *left, const void *right) {
  const KeyedCurrent *a = left;
  const KeyedCurrent *b = right;
  return a->key == b->key ? a->id - b->id : a->key < b->key ? -1 : 1;
}

/* Pairs up legs that are the same particle. Both legs of a pair get the lower leg's number, and an
 * unpaired leg gets its own. */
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
  KeyedCurrent *keyed = NEW(arena, KeyedCurrent, dag->currents.count);
  for (int id = 0; id < dag->currents.count; id++) {
    const Current *current = &dag->currents.at[id];
    keyed[id].id = id;
    for (int k = 0; k < bit_count(current->key.legs) && dag->request->machine.kind == MACHINE_GPU;
         k++)
      keyed[id].key = keyed[id].key * MAX_LEGS + pair[current->order[k]];
  }
  qsort(keyed, (size_t)dag->currents.count, sizeof *keyed, compare_keys);
  int *sequence = NEW(arena, int, dag->currents.count);
  for (int k = 0; k < dag->currents.count; k++)
    sequence[k] = keyed[k].id;
  return sequence;
}

/* Sorts `legs` by how many terms of chunked currents depend on their states, the fewest first. */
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

/* The order is a reflected Gray code with mixed radix: each leg's state counts up and then down
 * again. */
States sequence_state(const Dag *dag, const LegList *legs, int number) {
  States states = 0;
  for (int k = 0; k < legs->count; k++) {
    const int count = dag_all_states(dag, 1U << legs->leg[k]);
    const int digit = number % count;
    number /= count;
    states = states_with(states, legs->leg[k], number % 2 ? count - 1 - digit : digit);
  }
  return states;
}

StatesList sequence_of_chunks(Arena *arena, const Instances *instances, const Storage *storage,
                              unsigned chunk_legs) {
  const Dag *dag = instances->dag;
  const LegList legs = legs_by_work(instances, storage, chunk_legs);
  StatesList chunks = {0};
  for (int number = 0; number < states_count(dag, chunk_legs); number++) {
    const States states = sequence_state(dag, &legs, number);
    if (chunk_contributes(instances, chunk_legs, states))
      PUSH(arena, chunks, states);
  }
  return chunks;
}
