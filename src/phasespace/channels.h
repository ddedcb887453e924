/* The channels of multichannel phase-space sampling, stored as a graph in which they share their
 * common parts.
 *
 * A channel builds the outgoing momenta by a sequence of two-body splits, and draws each invariant
 * mass and angle from a distribution that follows a propagator of the process. A node of the graph
 * is a set of outgoing legs, with a distribution for its mass. A split is one way to divide a node
 * into two, with a distribution for the angle. Choosing one split at each node, from the whole
 * collision down to single legs, gives one channel, so a few hundred splits represent many
 * thousands of channels. Each split has a probability and VEGAS grids, which vegas.h adapts. Splits
 * that differ only by an exchange of identical particles form a class, which shares its grids.
 *
 * For example, e+ e- > mu+ mu- a has two nodes for (mu+ mu-): one with the Z's Breit-Wigner peak,
 * and one with a smoothly falling mass. The nodes of (mu+ mu- a) have splits into the photon and
 * either of those, and the s-channel ones also into (mu+ a) and mu-, and into (mu- a) and mu+.
 *
 * The graph is one table of doubles, all nodes, all splits and then all grids, so that each lane
 * can follow its own channel by gathers. The single legs are the first nodes, every node comes
 * after its parts, and the last node is the collision. graph.c builds the table. */
#ifndef SIGMAKIN_PHASESPACE_CHANNELS_H
#define SIGMAKIN_PHASESPACE_CHANNELS_H

#include "phasespace/kinematics.h"

enum { MOST_OUTGOING = MAX_LEGS - 2, GRID_BINS = 32, GRID_EDGES = GRID_BINS + 1 };

enum {
  NODE_LEGS,   /* a bit for each of the node's legs; bit 0 is the first outgoing leg */
  NODE_BEFORE, /* in a t-channel chain, the legs emitted between leg 0 and this node; else 0 */
  NODE_SLOT,   /* its lowest leg, whose array element holds the node's momentum until it splits */
  NODE_FIRST_SPLIT,
  NODE_SPLITS,
  NODE_LEAST, /* the bounds of the squared mass; the next two are squared masses too */
  NODE_MOST,
  NODE_PEAK,       /* M^2 of a Breit-Wigner peak; 0 for the distribution 1 / (s - least + spread) */
  NODE_SPREAD,     /* that spread, or M Gamma for a peak */
  NODE_LEAST_MASS, /* the root of NODE_LEAST */
  NODE_LEAST_ANGLE, /* for a peak, the arc tangent at NODE_LEAST */
  NODE_FIELDS
};

/* The VEGAS grids of a split. A split of the collision has only a first part, all the outgoing
 * legs, and uses the angle's grid for their rapidity. */
enum { GRID_FIRST_MASS, GRID_SECOND_MASS, GRID_ANGLE, SPLIT_GRID_COUNT };

enum {
  SPLIT_FIRST, /* the node of the part whose mass is drawn first */
  SPLIT_SECOND,
  /* 1 if the second part is nearer to leg 0; for the collision, 1 if the beams are swapped. */
  SPLIT_REVERSED,
  /* The angle is distributed as 1 / (pole - t). For the collision this is 0, or else the split
   * draws what each lepton beam radiates, up to this sum of losses (see lepton_peak.h). */
  SPLIT_POLE,
  SPLIT_PROBABILITY,
  SPLIT_CUMULATIVE, /* the sum of the probabilities of the node's earlier splits */
  SPLIT_GRIDS,      /* the offset in the table of its class's grids */
  SPLIT_FIELDS
};

/* The dimensions of the table. */
typedef struct {
  int nodes, splits, classes;
  int widest;   /* the most splits of any node, rounded up to a power of two */
  int is_steep; /* 1 if angles are distributed as (pole - t)^(-3/2) instead */
  int further;  /* the numbers after the grids; see surrogate.h */
} Channels;

/* The offsets in the table of a node's fields, a split's fields and a grid's edges. */
#define NODE_AT(node) ((node) * (unsigned)NODE_FIELDS)
#define SPLIT_AT(channels, split) (NODE_AT((channels).nodes) + (split) * (unsigned)SPLIT_FIELDS)
#define CLASS_AT(channels, class)                                                                  \
  (SPLIT_AT(channels, (channels).splits) + (class) * (unsigned)(SPLIT_GRID_COUNT * GRID_EDGES))
#define GRID_AT(class_at, grid) ((class_at) + (unsigned)((grid)*GRID_EDGES))

/* These find a split's grids: the offsets for each lane's own split, and the address for one. */
PORTABLE LaneBits grids_at(const double *table, LaneBits split_at) {
  return lanes_to_index(gather(table + SPLIT_GRIDS, split_at));
}

PORTABLE const double *grids_of(const double *table, const double *split) {
  return table + (int)split[SPLIT_GRIDS];
}

#endif
