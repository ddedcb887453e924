/* Finds which propagators and vertices a process's diagrams have, without listing the diagrams.
 *
 * Every leg counts as incoming, and a set of legs is a bit mask. A propagator, or line, divides the
 * legs into two sets. A vertex divides them into three or more, and is called a fork together with
 * that division. Diagrams share their forks: the three diagrams of g g > t t~ have six, but the
 * 15,495 of g g > t t~ g g g g have only 1,316.
 *
 * This is the one place that applies the model's vertices, the coupling orders, the exclusions and
 * the decay chains. The planner's recursion, phase space and the resonances of events all walk
 * these trees. */
#ifndef SIGMAKIN_PROCESS_TREES_H
#define SIGMAKIN_PROCESS_TREES_H

#include "process/interactions.h"
#include "process/process.h"

enum { LEG_SETS = 1 << MAX_LEGS };

/* A vertex in its place in a diagram. Through each field, `particle` enters the vertex from the set
 * `legs`. The set of field 0 holds the last incoming leg, which is the root of the trees. The other
 * fields are the branches, sorted by their lowest legs. */
typedef struct {
  int fields;
  unsigned legs[MAX_FIELDS];
  int particle[MAX_FIELDS];
  const Interaction *interaction;
  Orders orders; /* the interaction's, in the slots of the fork's stage */
} Fork;

typedef ARRAY(Orders) OrdersList;
typedef struct SubtreeSet SubtreeSet;

typedef struct {
  const Model *model;
  /* Each fork comes after those of its branches; there is none if the process has no diagram. */
  ARRAY(Fork) forks;
  ParticleSet *lines;            /* for each set of legs, the particles it merges into */
  OrdersList orders[MAX_STAGES]; /* those that the diagrams of each stage have */
  unsigned all, branch_legs;     /* every leg, and all but the last incoming one */
  SubtreeSet **subtrees;         /* by set of branch legs, and then by particle */
} Trees;

const Trees *trees_find(Arena *arena, const Interactions *interactions, const Process *process);

/* Whether some diagram has a line `particle` from the set `legs`, with these orders on that side of
 * it. The orders leave out the vertices of any decay that is complete within `legs`. The line must
 * be one of `lines`, and not the parent of a decay, for which trees_stage_has answers. */
bool trees_allow_orders(const Trees *trees, unsigned legs, int particle, Orders orders);

/* Whether a stage has diagrams of exactly these orders. */
bool trees_stage_has(const Trees *trees, int stage, Orders orders);

/* The lowest WEIGHTED of a stage that has diagrams. */
int trees_lowest_order(const Trees *trees, int stage);

/* Whether some diagram has the strong coupling. */
bool trees_are_strong(const Trees *trees);

#endif
