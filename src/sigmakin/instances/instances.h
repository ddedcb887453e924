/* Adds spin states to the DAG, and finds what is zero or unused.
 *
 * An instance is a current with one state chosen for each of its legs, so a current of two gluons
 * has four instances. A forward pass, like constant propagation, finds which reals of each instance
 * are zero in every event. A backward pass, like dead-code elimination, then drops the instances
 * that no amplitude reads. For example, the current of a massless quark and antiquark vanishes for
 * two of their four combinations of states, and so does every term that reads those. */
#ifndef SIGMAKIN_SIGMAKIN_INSTANCES_INSTANCES_H
#define SIGMAKIN_SIGMAKIN_INSTANCES_INSTANCES_H

#include "sigmakin/amplitude/states.h"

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

/* Returns an instance's row of `contributes`. */
static inline bool *term_flags(const Instances *instances, int current, int instance) {
  return instances->contributes[current] + (ptrdiff_t)(instance - instances->first[current]) *
                                               instances->dag->currents.at[current].term_count;
}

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

/* Whether the numerator of the current's propagator has a term with its mass: a fermion's m, or a
 * boson's p p / m^2. */
bool propagator_has_constant(const Current *current);

/* Returns the particle's `complex_numerator` if that term is complex, and otherwise 0. */
ParameterId propagator_complex_constant(const Dag *dag, const Current *current);

#endif
