#include "sigmakin/amplitude/states.h"

#include "support/bits.h"

int state_of(States states, int leg) {
  return (int)(states >> STATE_BITS * leg & ((1U << STATE_BITS) - 1));
}

States states_with(States states, int leg, int state) {
  return states ^ (States)(state ^ state_of(states, leg)) << STATE_BITS * leg;
}

States states_only(States states, unsigned legs) {
  States kept = 0;
  for (; legs; legs &= legs - 1)
    kept = states_with(kept, lowest_bit(legs), state_of(states, lowest_bit(legs)));
  return kept;
}

int states_count(const Dag *dag, unsigned legs) {
  int count = 1;
  for (; legs; legs &= legs - 1)
    count *= dag->legs[lowest_bit(legs)].states;
  return count;
}

bool states_next(const Dag *dag, const LegList *list, States *states) {
  for (int k = 0; k < list->count; k++) {
    const int leg = (int)list->leg[k];
    if (state_of(*states, leg) + 1 < dag->legs[leg].states) {
      *states += (States)1 << STATE_BITS * leg;
      return true;
    }
    *states = states_with(*states, leg, 0);
  }
  return false;
}

LegList leg_list(unsigned legs) {
  LegList list = {0};
  for (; legs; legs &= legs - 1)
    list.leg[list.count++] = (signed char)lowest_bit(legs);
  return list;
}

LegList leg_list_in_order(const signed char *order, unsigned legs) {
  LegList list = {0};
  for (int k = 0; list.count < bit_count(legs); k++)
    if (has_bit(legs, order[k]))
      list.leg[list.count++] = order[k];
  return list;
}
