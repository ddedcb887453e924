/* The Berends-Giele recursion, which builds currents on growing sets of legs, and finds the
 * vertices that close them into amplitudes.
 *
 * It walks the forks of process/trees.h, which say where a current is needed and from which smaller
 * ones it is made. The recursion adds the colour flows, the couplings and the fermions' signs. For
 * each set of legs it lists every way to put known currents on a vertex, sorts these contributions
 * by their quantum numbers, and sums each group into one current.
 *
 * Each diagram must be closed at exactly one vertex. For that, each leg has a weight, and the total
 * is odd (roots.h). Every tree then has exactly one vertex whose branches all weigh less than half
 * of the total, and so no heavier current is built. For example, if the legs of g g > t t~ weigh 1,
 * 1, 2 and 1, currents are built for the pairs (1 2), (1 4) and (2 4), and for none with leg 3.
 *
 * A decay is one current, which the process around it uses like a leg. No other current has only a
 * part of the decay's legs together with legs from outside. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_RECURSION_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_RECURSION_H

#include "sigmakin/amplitude/currents.h"

/* Contributions are summed into one current only if these are equal. They are compared as bytes, so
 * there must be no padding between them. */
typedef struct {
  Flow flow;
  unsigned char particle;
  signed char strong_power; /* the power of g_s, with that of the decays */
  Orders orders;            /* without those of the decays that are complete */
} QuantumNumbers;

_Static_assert(MAX_PARTICLES <= 256, "a byte holds a particle's number");

/* One term of a current: a vertex with a smaller current on every field but `result`. If the vertex
 * closes trees, `result` is NO_FIELD and every field has a current. */
typedef struct {
  QuantumNumbers numbers;
  int subtree;    /* 0, unless diagrams are kept apart; only equal ones are summed */
  LateLines late; /* those of all its branches; only equal ones are summed */
  const Vertex *vertex;
  int result;
  int current[MAX_FIELDS];
  Factor factor;   /* coupling, colour, fermion sign and the currents' own factors */
  bool subleading; /* whether each of its trees has the 1 / N part of some gluon */
} Contribution;

typedef ARRAY(Contribution) Contributions;

/* Adds the currents to the DAG, and returns the contributions of the closing vertices, sorted by
 * their quantum numbers. Those are in `scratch`, since nine legs have millions. */
Contributions recursion_run(Dag *dag, Arena *scratch, const Trees *trees,
                            const int weight[MAX_LEGS]);

/* Returns the index after the last contribution that has the same quantum numbers and late lines as
 * number `first`. */
int contributions_group_end(Contributions contributions, int first);

bool contributions_are_subleading(Contributions contributions, int first, int end);

/* Returns the ways in which a vertex can join currents into a whole diagram, without making them.
 */
double recursion_count_closings(Dag *dag, const Trees *trees, const int weight[MAX_LEGS]);

#endif
