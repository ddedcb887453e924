/* Adds currents to a DAG by hash-consing. A sum of terms is brought to a canonical form and looked
 * up, so that sums which differ only by a constant factor become one node. For example, the two
 * colour orders of two gluons give J(21) = -J(12), and only one of them is computed. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_CURRENTS_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_CURRENTS_H

#include "sigmakin/amplitude/dag.h"

typedef ARRAY(Term) Terms;

/* `factor` times a current of the DAG. Zero is represented by NO_CURRENT. */
typedef struct {
  int current;
  Factor factor;
} WeightedCurrent;

int current_external(Dag *dag, int leg);

/* Returns the sum of `terms` as a multiple of a new or known current. It reorders `terms`.
 *
 * The current is normalised so that its leading term has the coefficient 1 or -1, times a power of
 * the model's mass unit, which keeps values in the range of float. A coupling that may be zero
 * is divided out only if all terms have it. If `powers` is not NULL, its
 * parameters are divided out in place of the leading term's. That gives all partial amplitudes the
 * same couplings in front. */
WeightedCurrent current_sum(Dag *dag, CurrentKey key, const signed char order[MAX_LEGS],
                            Terms terms, const Factor *powers);

/* Returns the term that a vertex adds to field `result`, given a current for each other field.
 * `key` is that of the current that gets the term. */
Term term_for_field(const Dag *dag, CurrentKey key, const Vertex *vertex, int result,
                    const int current[MAX_FIELDS], Factor factor);

/* Returns a term that has no operands yet. */
Term term_of_rule(Rule rule, Factor factor);

/* Sorts the operands in which the rule is symmetric or antisymmetric, and adjusts the sign, so that
 * equal terms compare equal. */
void term_sort_operands(Term *term);

/* Returns an array that says for each current whether some partial amplitude depends on it. */
bool *currents_reachable(const Dag *dag);

#endif
