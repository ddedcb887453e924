/* An instance is a current with one state on each of its legs. This pass finds which reals of each
 * instance are zero for every event, and which instances the result needs. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_INSTANCES_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_INSTANCES_H

#include "sigmakin/amplitude/dag.h"

/* Two bits for each leg. */
typedef unsigned States;

/* Legs whose states are counted through, the first fastest. */
typedef struct {
  int count;
  signed char leg[MAX_LEGS];
} LegList;

typedef struct {
  const Dag *dag;
  bool uniform_states;
  int count;
  int *first;         /* of each current, and one past the last */
  Pattern *pattern;   /* of each instance; 0 if it vanishes or is not needed */
  bool **contributes; /* [current][instance - first][term] */
} Instances;

/* With `uniform_states`, a real of a massive leg counts as zero only if it is so in every state. */
Instances *instances_create(Arena *arena, const Dag *dag, bool uniform_states);

/* The states of other legs are ignored. */
int instance_of(const Instances *instances, int current, States states);
bool term_contributes(const Instances *instances, int current, int instance, int term);

/* Operands have the mirror leg in state 0: the other legs, and `states` with that change. */
unsigned operand_legs(const Dag *dag);
States operand_states(const Dag *dag, States states);

/* The states in which a current is computed. If they are not `states`, users take its mirror image.
 */
States source_states(const Instances *instances, int current, States states);

/* Whether any partial amplitude is non-zero. */
bool states_contribute(const Instances *instances, States states);

/* How many combinations of all legs' states contribute. */
int instances_nonzero_states(const Instances *instances);

/* The legs on whose states a current depends. */
unsigned current_state_legs(const Current *current);

/* Whether the sum of its terms is still to be propagated. */
bool current_has_propagator(const Current *current);

/* Whether the numerator of the current's propagator holds its mass. */
bool propagator_has_constant(const Current *current);

/* In ascending order. */
LegList leg_list(unsigned legs);

/* The legs of `order` that are in `legs`. */
LegList leg_list_in_order(const signed char *order, unsigned legs);

/* Steps to the next combination. After the last it returns false, with those states zero again. */
bool states_next(const Dag *dag, const LegList *list, States *states);

int states_count(const Dag *dag, unsigned legs);
int state_of(States states, int leg);
States states_only(States states, unsigned legs);

#endif
