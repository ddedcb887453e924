/* Which propagators and vertices a process's diagrams have, found without listing the diagrams.
 *
 * Every leg counts as incoming, and a set of legs has a bit for each. A propagator is a line that
 * parts the legs into two sets, and a vertex a fork that parts them into three or more. The three
 * diagrams of g g > t t~ have six forks, but the 15,495 of g g > t t~ g g g g share their forks,
 * of which there are only a few thousand. This is the one place that applies the model's vertices,
 * the coupling orders, the exclusions and the decay chains: the planner's recursion, phase space and
 * the resonances of events all walk these trees. */
#ifndef SIGMAKIN_PROCESS_TREES_H
#define SIGMAKIN_PROCESS_TREES_H

#include "process/interactions.h"
#include "process/process.h"

enum { LEG_SETS = 1 << MAX_LEGS };

/* Through each field, a particle comes in from a set of legs. The set of field 0 holds the last
 * incoming leg, towards which the trees grow, and the others are in the order of their lowest legs.
 */
typedef struct {
  int fields;
  unsigned legs[MAX_FIELDS];
  int particle[MAX_FIELDS];
  const Interaction *interaction;
} Fork;

typedef ARRAY(Orders) OrdersList;
typedef struct Subtrees Subtrees;

typedef struct {
  const Model *model;
  ARRAY(Fork) forks; /* none without a diagram; each is after those on its fields from 1 on */
  ParticleSet lines[LEG_SETS];   /* the particles that come from the set */
  OrdersList orders[MAX_STAGES]; /* those that the diagrams of each stage have */
  unsigned all, branch_legs;     /* every leg, and all but the last incoming one */
  Subtrees *subtrees[LEG_SETS];  /* by set of branch legs, and then by particle */
} Trees;

const Trees *trees_find(Arena *arena, const Interactions *interactions, const Process *process);

/* Whether a diagram may have these orders behind a line of the trees. They count the vertices on
 * the side of `legs`, without those of the decays that are complete there. Not for the parent of a
 * decay, whose orders are those of its stage. */
bool trees_allow_orders(const Trees *trees, unsigned legs, int particle, Orders orders);

bool trees_stage_has(const Trees *trees, int stage, Orders orders);

/* The lowest WEIGHTED of a stage that has diagrams. */
int trees_lowest_order(const Trees *trees, int stage);

/* Whether some diagram has the strong coupling. */
bool trees_are_strong(const Trees *trees);

#endif
