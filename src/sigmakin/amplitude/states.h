/* The spin states of all legs in one word, and ways to count through them. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_STATES_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_STATES_H

#include "sigmakin/amplitude/dag.h"

/* A state for every leg. That of leg k is in STATE_BITS bits, from bit k * STATE_BITS on. */
typedef uint64_t States;
typedef ARRAY(States) StatesList;

enum { STATE_BITS = 3 };

_Static_assert(STATE_BITS *MAX_LEGS <= 64, "one word holds the states of all legs");

/* A list of legs. states_next counts through their states, with the first leg changing fastest. */
typedef struct {
  int count;
  signed char leg[MAX_LEGS];
} LegList;

/* Lists a set of legs in ascending order. */
LegList leg_list(unsigned legs);

/* Lists a set of legs in the order in which they stand in `order`. */
LegList leg_list_in_order(const signed char *order, unsigned legs);

/* Advances the states of the listed legs to their next combination, like an odometer. After the
 * last it returns false, and leaves those states at 0. */
bool states_next(const Dag *dag, const LegList *list, States *states);

int states_count(const Dag *dag, unsigned legs);
States states_with(States states, int leg, int state);
int state_of(States states, int leg);
States states_only(States states, unsigned legs);

#endif
