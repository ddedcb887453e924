/* Reads a history as a shower would have made it: which jets are radiation, and where the line of
 * each beam stops being a light parton and being coloured.
 *
 * In u g > z u, the quark is radiation if it merges with the gluon's beam. It is not if it merges
 * with the Z, since no shower of QCD gives that vertex. The rules are MadEvent's. */
#ifndef SIGMAKIN_CLUSTER_JETS_H
#define SIGMAKIN_CLUSTER_JETS_H

#include "cluster/history.h"

enum { NO_LEAD = -1, NO_MERGING = -1 };

/* The mergings that matter to one beam. The last two are NO_MERGING if it has no colour. */
typedef struct {
  int first;
  int last_as_parton, last_with_colour;
} BeamPath;

typedef struct {
  BeamPath beams[2];
  unsigned radiated; /* a bit for each leg that is a radiated jet */
  /* For each outgoing strand, the one or two legs that carry it on: a quark's own, the harder gluon
   * of two, or both quarks of a pair. */
  int leads[MOST_STRANDS][2];
  bool is_all_jets[MOST_STRANDS]; /* whether it is made only of jets, by vertices of jets */
} Jets;

void jets_find(const History *history, const double (*p)[4], Jets *jets);

/* Whether all three strands of a merging have colour. */
bool merging_is_strong(const History *history, int number);

/* Whether a shower could have radiated a jet there. */
bool merging_radiates_jet(const History *history, int number);

/* Finds the history of a point that is credited to `diagram`. If the nearest pairs give another
 * number of radiated jets than that diagram has, the history follows the diagram alone. */
void jets_cluster(const DiagramSet *set, int diagram, const double (*p)[4], History *history,
                  Jets *jets);

/* Fills in each tree's `jets`. */
void jets_count(DiagramSet *set);

#endif
