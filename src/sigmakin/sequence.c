#include "sigmakin/sequence.h"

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
static void pair_legs(const Plan *plan, unsigned pair[MAX_LEGS]) {
  unsigned single = (1U << plan->leg_count) - 1;
  for (int leg = 0; leg < plan->leg_count; leg++)
    pair[leg] = (unsigned)leg;
  for (int first = 0; first < plan->leg_count; first++)
    for (int second = first + 1; second < plan->leg_count && has_bit(single, first); second++)
      if (has_bit(single, second) && plan->legs[first].particle == plan->legs[second].particle) {
        single &= ~(1U << first | 1U << second);
        pair[second] = (unsigned)first;
      }
}

int *sequence_of_currents(Arena *arena, const Plan *plan) {
  unsigned pair[MAX_LEGS];
  pair_legs(plan, pair);
  Entry *entries = NEW(arena, Entry, plan->currents.count);
  for (int id = 0; id < plan->currents.count; id++) {
    const Current *current = &plan->currents.at[id];
    entries[id].id = id;
    for (int k = 0; k < bit_count(current->key.legs) && plan->request->machine.kind == MACHINE_GPU;
         k++)
      entries[id].key = entries[id].key * MAX_LEGS + pair[current->order[k]];
  }
  qsort(entries, (size_t)plan->currents.count, sizeof *entries, compare_entries);
  int *sequence = NEW(arena, int, plan->currents.count);
  for (int k = 0; k < plan->currents.count; k++)
    sequence[k] = entries[k].id;
  return sequence;
}
