/* The channels of a subprocess, as a graph that shares their common parts.
 *
 * A node is a set of outgoing legs, with a law for its mass. A split is one way for a node to part
 * into two, with a law for the angle. Choosing a split for each node on the way down gives one
 * channel, so a few hundred splits stand for many thousands of channels. Each split has its own
 * chance and its own VEGAS grids.
 *
 * All of it is one table of doubles, nodes first, from which each lane reads its own channel. The
 * first nodes are the legs, a node comes after its parts, and the last one is the collision. */
#ifndef SIGMAKIN_PHASESPACE_CHANNELS_H
#define SIGMAKIN_PHASESPACE_CHANNELS_H

#include "phasespace/kinematics.h"

enum { MOST_OUTGOING = MAX_LEGS - 2, GRID_BINS = 32, GRID_EDGES = GRID_BINS + 1 };

enum {
  NODE_LEGS,   /* a bit for each, the first outgoing leg lowest */
  NODE_BEFORE, /* in a t-channel chain, the legs that are nearer to leg 0; else none */
  NODE_SLOT,   /* the lowest of its legs, whose place holds the node's momentum until it splits */
  NODE_FIRST_SPLIT,
  NODE_SPLITS,
  NODE_LEAST, /* these four are squared masses */
  NODE_MOST,
  NODE_PEAK,   /* of a Breit-Wigner law; 0 for the law 1 / (s - least + spread) */
  NODE_SPREAD, /* or mass times width */
  NODE_FIELDS
};

/* A split of the collision has one part, and its angle is the rapidity. */
enum { GRID_FIRST_MASS, GRID_SECOND_MASS, GRID_ANGLE, SPLIT_GRID_COUNT };

enum {
  SPLIT_FIRST, /* the part whose mass is drawn first */
  SPLIT_SECOND,
  SPLIT_REVERSED, /* 1 if the second part is nearer to leg 0, or if the beams are swapped */
  SPLIT_POLE,     /* the angle's law is 1 / (pole - t) */
  SPLIT_CHANCE,
  SPLIT_CHANCE_BELOW, /* of the node's earlier splits */
  SPLIT_GRIDS,
  SPLIT_FIELDS = SPLIT_GRIDS + SPLIT_GRID_COUNT * GRID_EDGES
};

/* The table's shape. */
typedef struct {
  int nodes, splits;
  int widest; /* a power of two that no node's splits exceed */
} Channels;

#define NODE_AT(node) ((node) * (unsigned)NODE_FIELDS)
#define SPLIT_AT(channels, split) (NODE_AT((channels).nodes) + (split) * (unsigned)SPLIT_FIELDS)
#define GRID_AT(split_at, grid) ((split_at) + (unsigned)(SPLIT_GRIDS + (grid)*GRID_EDGES))

#endif
