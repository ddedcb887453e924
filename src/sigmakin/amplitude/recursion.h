/* The Berends-Giele recursion: currents on growing sets of legs, and the vertices that close them.
 *
 * It walks the forks of process/trees.h, which say where a current is needed and from which others
 * it is made. The recursion adds the colour structures, the couplings and the fermions' signs.
 *
 * Each leg has a weight, and the total is odd. Every tree then has exactly one vertex whose
 * branches all weigh less than half, so no heavier current is built. A decay is one forced current,
 * which the stage around it uses like a leg: no other current splits its legs. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_RECURSION_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_RECURSION_H

#include "sigmakin/amplitude/currents.h"

/* What contributions must share to be summed. No padding. */
typedef struct {
  Flow flow;
  unsigned char particle;
  signed char strong_power; /* of g_s, in all */
  Orders orders;            /* without those of finished decays */
} Channel;

_Static_assert(MAX_PARTICLES <= 256, "a byte holds a particle's number");

/* A vertex with a current on every field but `result`, or on all of them if it closes trees. */
typedef struct {
  Channel channel;
  LateLines late; /* of all its branches; contributions must share these too */
  const Vertex *vertex;
  int result;
  int current[MAX_FIELDS];
  Factor factor;   /* coupling, colour, fermion sign and the currents' own factors */
  bool subleading; /* each of its trees has the 1 / N part of some gluon */
} Junction;

typedef ARRAY(Junction) Junctions;

/* Adds the currents to the DAG. Returns the closing junctions, sorted by channel. */
Junctions recursion_run(Dag *dag, const Trees *trees, const int weight[MAX_LEGS]);

/* The end of the run of junctions that share the channel and late lines of number `first`. */
int junctions_run_end(Junctions junctions, int first);

bool junctions_are_subleading(Junctions junctions, int first, int end);

#endif
