/* A dot product that never builds the components of its vectors.
 *
 * A current of two gluons a and b is a sum of three vectors, each times a number:
 *
 *   J = (a.b) (pa - pb) + (2 pb.a) b - (2 pa.b) a
 *
 * So J.w is the same sum of (pa - pb).w, b.w and a.w. Each of those depends on the state of at most
 * one gluon, and the graph computes it once for all states of the other. That pays if J meets few
 * different w, as when it makes a pair of scalars. The sums are read off the graph, so any vertex
 * will do. */
#ifndef SIGMAKIN_HELAS_FACTORED_DOT_H
#define SIGMAKIN_HELAS_FACTORED_DOT_H

#include "helas/wave.h"

/* Which operands of a dot product are taken apart. */
typedef enum { FACTOR_NEITHER, FACTOR_FIRST, FACTOR_BOTH, FACTORINGS } Factoring;

/* Returns a.b, for two vectors. */
Complex factored_dot(Graph *graph, Factoring factoring, const Wave *a, const Wave *b);

#endif
