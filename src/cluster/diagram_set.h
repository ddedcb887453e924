/* The diagrams of a subprocess, as MadEvent's clustering sees them: trees of vertices with three
 * lines, of which each propagator is known by its legs and its particle. MadEvent calls such a tree
 * a channel. For example, u u~ > e+ e- g has four, since the gluon comes from either quark, and the
 * leptons from a photon or a Z.
 *
 * Legs 0 and 1 are incoming, and a set of legs is a bit mask. */
#ifndef SIGMAKIN_CLUSTER_DIAGRAM_SET_H
#define SIGMAKIN_CLUSTER_DIAGRAM_SET_H

#include "cluster/settings.h"
#include "process/trees.h"
#include "sigmakin/amplitude/diagrams.h"

enum { MOST_STRONG_POWERS = 16, NO_TWIN = -1, TWIN_IS_LEG = -2 };

typedef struct {
  unsigned legs; /* on the side that lacks leg 1, so a t-channel has leg 0 */
  /* The particle that turns into those legs, if all count as outgoing. A vertex of more than three
   * lines is divided by propagators that have NO_PARTICLE. */
  int particle;
  double mass, width;
  bool is_parent, has_peak; /* of a decay chain; or else an s-channel with a narrow peak */
  int twin;                 /* the line that it decays to and that is the same particle */
} TreeLine;

typedef struct {
  TreeLine lines[MAX_LEGS - 3]; /* an s-channel comes after those that it decays to */
  int power;                    /* an index into the set's `powers` */
  int jets;                     /* how many of its legs are radiated jets; see jets.h */
} Tree;

/* A bit for each diagram. NULL stands for none of them. */
typedef uint64_t *DiagramBits;

typedef struct {
  const Process *process;
  const ClusterSettings *settings;
  double mass[MAX_LEGS];
  int count, line_count, word_count; /* diagrams, lines in each, and words in DiagramBits */
  Tree *trees;
  int power_count, powers[MOST_STRONG_POWERS]; /* of alpha_s in a diagram's square */
  DiagramBits of_power[MOST_STRONG_POWERS];
  /* By the legs on either side: those that have such a propagator, and such a one with a width. */
  DiagramBits with_line[LEG_SETS], with_width[LEG_SETS];
} DiagramSet;

/* Leaves each tree's `jets` at 0. The process and the settings must outlive the set. Without any
 * diagram, the set has the tree of a single vertex. */
DiagramSet *diagram_set_create(Arena *arena, const Process *process, const Parameters *parameters,
                               const ClusterSettings *settings, const Diagram *diagrams, int count);

/* Returns the square of the sum of some legs' momenta, in which incoming ones are subtracted. */
double legs_invariant(const double (*p)[4], unsigned legs);

/* Returns a bit for each line of the tree that is a resonance at this point. */
unsigned tree_resonances(const DiagramSet *set, const Tree *tree, const double (*p)[4]);

/* Returns the tree's line that has `legs` on either side, which must exist. */
const TreeLine *tree_line(const DiagramSet *set, const Tree *tree, unsigned legs);

static inline bool line_is_timelike(const TreeLine *line) {
  return !(line->legs & 1);
}

#endif
