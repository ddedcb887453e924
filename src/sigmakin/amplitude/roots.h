/* The roots of a process: the ways to choose the vertex at which each tree is closed. A root is a
 * set of weights on the legs (see recursion.h), and says whether widths are applied late (see
 * mirror.h). Each also comes in some variants. All roots give the same |M|^2, and the search looks
 * for the one with the fewest operations.
 *
 * For example, g g > t t~ has four without the variants. Root 0 closes trees at their centre, root
 * 1 on the top quark's line, and roots 2 and 3 are the same with late widths. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_ROOTS_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_ROOTS_H

#include "sigmakin/amplitude/dag.h"

/* A variant is a set of these bits. The first two concern the branch that closing.h sets apart. */
enum {
  ROOT_PREFERS_FERMIONS = 1 << 0, /* among equally large branches, and not bosons */
  ROOT_SIZES_BY_STATES = 1 << 1,  /* a branch is as large as its states are many, not its legs */
  ROOT_WEIGHS_BY_STATES = 1 << 2, /* the legs' weights follow their states too */
  ROOT_VARIANTS = 1 << 3
};

int root_count(const Process *process);
bool root_has_late_widths(const Process *process, int root);
unsigned root_variant(const Process *process, int root);
int root_with_variant(const Process *process, int root, unsigned variant);

/* Returns about four times the logarithm to base 2 of the states that `legs` have. A massless
 * fermion counts half, since its state decides that of the other end of its line. */
int root_state_bits(const Dag *dag, unsigned legs);

/* Writes the legs' weights, whose total is odd. A particle of the core process that decays has its
 * whole weight on the first of its legs, and the others have none. */
void root_weights(const Dag *dag, int root, int weight[MAX_LEGS]);

#endif
