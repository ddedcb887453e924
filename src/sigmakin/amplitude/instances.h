/* Adds spin states to the DAG, and finds what is zero or unused.
 *
 * An instance is a current with one state chosen for each of its legs, so a current of two gluons
 * has four instances. A forward pass, like constant propagation, finds which reals of each instance
 * are zero in every event. A backward pass, like dead-code elimination, then drops the instances
 * that no amplitude reads. For example, the current of a massless quark and antiquark vanishes for
 * two of their four combinations of states, and so does every term that reads those. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_INSTANCES_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_INSTANCES_H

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

typedef struct {
  const Dag *dag;
  bool uniform_states;
  int count;
  int *first;         /* each current's first instance; a last element holds `count` */
  Pattern *pattern;   /* of each instance; 0 if it vanishes or is not needed */
  bool **contributes; /* [current][instance - first][term]: whether the term is non-zero */
  Table scales;       /* numbers the Factors of scales.h, from 1 on */
  int *scale_of;      /* each instance's number among those, or 0 */
} Instances;

/* With `uniform_states`, a real of a massive leg counts as zero only if it is zero in all the leg's
 * states. That costs operations, but lets tasks for different states share a codelet. */
Instances *instances_create(Arena *arena, const Dag *dag, bool uniform_states);

/* Returns the instances of one pass (schedule/passes.h), which refer to a copy of the DAG. In that,
 * each outer leg has a single state, which stands for any of its true ones. */
Instances *instances_for_pass(Arena *arena, const Dag *dag, unsigned outer_legs,
                              bool uniform_states);

/* Returns the legs that can be outer ones: the unpolarised vector bosons. Their states differ only
 * in their numbers, and not in which other currents they make vanish. */
unsigned possible_outer_legs(const Request *request);

/* Returns the instances of a pass that has one more outer leg: the one that leaves the fewest
 * operations. They are in the DAG's arena. Returns NULL if no leg is left. */
const Instances *instances_with_next_outer_leg(const Dag *dag, unsigned outer_legs);

/* Returns the number of an instance. The states of legs outside the current are ignored. */
int instance_of(const Instances *instances, int current, States states);
bool term_contributes(const Instances *instances, int current, int instance, int term);

/* With the mirror symmetry, every operand is read with the mirror leg in state 0 (see mirror.h).
 * operand_legs returns all legs but that one, and operand_states sets that one's state to 0. */
unsigned operand_legs(const Dag *dag);
States operand_states(const Dag *dag, States states);

/* Returns the states for which the current is really computed. If they differ from `states`, the
 * instance that is wanted is the mirror image of that one. */
States source_states(const Instances *instances, int current, States states);

/* Whether any partial amplitude is non-zero for these states. */
bool states_contribute(const Instances *instances, States states);

/* Estimates the operations of an event, as if no two instances shared any. */
uint64_t instances_operations(const Instances *instances);

/* Returns how many combinations of all legs' states contribute to |M|^2. */
int instances_nonzero_states(const Instances *instances);

/* Returns the legs on whose states a current depends: all of its own, or none for a line. */
unsigned current_state_legs(const Current *current);

/* Whether the sum of the current's terms has to be multiplied by a propagator. */
bool current_has_propagator(const Current *current);

/* Whether the numerator of the current's propagator has a term with its mass: a fermion's m, or a
 * boson's p p / m^2. */
bool propagator_has_constant(const Current *current);

/* Returns the particle's `complex_numerator` if that term is complex, and otherwise 0. */
ParameterId propagator_complex_constant(const Dag *dag, const Current *current);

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
