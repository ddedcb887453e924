/* The history of a point: the order in which its legs merge until one is left between the beams.
 *
 * The nearest pair merges first, among those that some diagram allows together with all earlier
 * mergings. For u u~ > e+ e- g with a soft gluon, the gluon merges with a beam at its pT, then the
 * leptons merge, and last the beams meet the lepton pair at its transverse mass. */
#ifndef SIGMAKIN_CLUSTER_HISTORY_H
#define SIGMAKIN_CLUSTER_HISTORY_H

#include "cluster/diagram_set.h"

enum { MOST_STRANDS = 2 * MAX_LEGS - 3, MOST_MERGINGS = MAX_LEGS - 2, NO_BEAM = -1 };

/* A leg, or what some legs have merged into. */
typedef struct {
  unsigned legs;
  int beam;     /* which one it continues, or NO_BEAM if it is outgoing */
  int particle; /* as it enters if it continues a beam; NO_PARTICLE within a larger vertex */
  int colours;  /* 1, 3, 6 or 8; 0 for NO_PARTICLE, which counts as coloured */
  bool is_gluon;
  bool is_jet;    /* by its flavour */
  bool is_parton; /* a jet, or a heavier quark whose vertices MLM reweights */
} Strand;

/* The strands `from` merge into `into`, and a beam is always the first of them. In the last
 * merging they are the two beams, and `into` is the strand that is left. */
typedef struct {
  int from[2], into;
  double scale2;   /* GeV^2 */
  double emitted2; /* with a beam, the other strand's squared transverse mass; otherwise 0 */
  double share;    /* with a beam, the share of its momentum that goes on; otherwise 1 */
} Merging;

typedef struct {
  int leg_count, count; /* there are two mergings fewer than legs */
  Merging mergings[MOST_MERGINGS];
  Strand strands[MOST_STRANDS]; /* the legs come first */
  /* If the last two outgoing strands merge with each other, the geometric mean of their squared
   * transverse masses; otherwise 0. */
  double last_pair2;
  int diagram; /* one that has all the mergings; the given one if it does */
} History;

/* `p` is in the rest frame of the incoming legs, with leg 0 along +z. Only diagrams count that have
 * the strong order of `diagram`, and its resonances; or with `alone`, only that diagram. */
void history_find(const DiagramSet *set, int diagram, bool alone, const double (*p)[4],
                  History *history);

#endif
