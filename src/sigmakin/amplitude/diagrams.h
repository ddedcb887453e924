/* What the recursion needs to keep single diagrams apart, for a request with OUTPUT_DIAGRAMS.
 *
 * Such a kernel gives MadEvent's AMP2: the square of each diagram without its colour factor, summed
 * over helicities. The recursion then labels each current with its subtree in place of its colour
 * flow, so that no two diagrams are summed, while all that have a subtree still share its current.
 *
 * As in MadEvent, diagrams whose propagators have the same colours, masses and widths count as one,
 * and a spacelike Z or Higgs boson counts as a photon. Diagrams with a vertex of four fields are
 * left out, unless all have one. So g g > g g has three diagrams, and e- e- > e- e- has two. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_DIAGRAMS_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_DIAGRAMS_H

#include "colour/flow.h"
#include "process/process.h"
#include "support/table.h"

/* A propagator: the legs on one side of it, all taken as incoming, merge into `particle`. */
typedef struct {
  unsigned legs;
  int particle;
} DiagramLine;

typedef struct {
  int line_count;
  DiagramLine lines[MAX_LEGS - 3]; /* by ascending `legs` */
  int strong_power;                /* of g_s */
} Diagram;

/* The subtrees so far. Number 0 has no propagator, and so stands for an external leg. */
typedef struct {
  Table known;
  ARRAY(Diagram) list;
} Subtrees;

/* Returns the number of the tree that joins `count` subtrees and ends in `line`. That is NULL for a
 * whole diagram. */
int subtrees_join(Arena *arena, Subtrees *subtrees, const Process *process, const int *branches,
                  int count, const DiagramLine *line);

/* The one colour flow of a vertex whose coefficient is taken as the vertex without its colour. Zero
 * it before the first term of a vertex. */
typedef struct {
  bool is_chosen;
  Flow flow;
} ReferenceFlow;

/* Returns what a term's coupling is multiplied by when the vertex loses its colour factor. That is
 * zero if the term has another flow than the reference. `name` numbers the term's fields in a way
 * that all terms of the vertex agree on. */
Factor vertex_without_colour(const Vertex *vertex, const signed char name[MAX_LEGS],
                             ReferenceFlow *reference);

#endif
