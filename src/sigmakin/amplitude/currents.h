/* Adds currents to a DAG, each once. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_CURRENTS_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_CURRENTS_H

#include "sigmakin/amplitude/dag.h"

typedef ARRAY(Term) Terms;

/* `factor` times a current of the DAG; NO_CURRENT for zero. */
typedef struct {
  int current;
  Factor factor;
} Multiple;

int current_external(Dag *dag, int leg);

/* The sum of `terms`, which are reordered. The current is scaled so that its leading term has the
 * factor 1 or -1, times any power of the model's unit, which keeps values in the range of float. With `powers`,
 * so that this term's fraction is, and `powers` are divided out. */
Multiple current_sum(Dag *dag, CurrentKey key, const signed char order[MAX_LEGS], Terms terms,
                     const Factor *powers);

/* The term that a vertex adds to field `result`, given a current for each other field. */
Term term_for_field(const Vertex *vertex, int result, const int current[MAX_FIELDS], Factor factor);

/* Puts operands that can trade places in one order, so that equal terms meet. */
void term_sort_operands(Term *term);

/* Of each current, whether an amplitude uses it. Most belong to coupling orders that none keeps. */
bool *currents_reachable(const Dag *dag);

#endif
