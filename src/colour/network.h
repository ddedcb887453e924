/* Multiplies colour tensors, and reduces the product to a sum of flows (model/colour_flow.h).
 *
 * A network is a set of nodes, each of which is a triplet index, and of links, each of which is a
 * Kronecker delta. The nodes come in pairs, since an octet or a sextet has two such indices. Pair k
 * is leg k, and further pairs are indices that are summed over. Three identities do the sums:
 *
 *   T^a_ij T^a_kl            = (d_il d_kj - d_ij d_kl / N) / 2
 *   K6^m_ij K6Bar^m_kl       = (d_ik d_jl + d_il d_jk) / 2
 *   epsilon_mij epsilon_mkl  =  d_ik d_jl - d_il d_jk
 *
 * and each closed line then gives a factor N. */
#ifndef SIGMAKIN_COLOUR_NETWORK_H
#define SIGMAKIN_COLOUR_NETWORK_H

#include "model/colour_flow.h"
#include "support/arena.h"

#include <stdbool.h>

enum { COLOURS = 3, MAX_PAIRS = 64 };

typedef struct {
  Flow flow;
  long long numerator, denominator; /* not in lowest terms */
} WeightedFlow;

typedef ARRAY(WeightedFlow) WeightedFlows;

/* The sets have a bit for each pair. A junction takes two pairs, and has the bit of the first. */
typedef struct {
  signed char next[2 * MAX_PAIRS];
  int pairs;
  uint64_t summed, octets, sextets;
  uint64_t starting, ending; /* the junctions at which strings start, and those at which they end */
  long long numerator, denominator;
} Network;

/* A tensor's index is given by a node. Its first string arrives at that node, or leaves from the
 * other one of the pair, and a sextet's second string does the opposite. So two tensors are joined
 * by giving one of them a node, and the other its partner. */
static inline int node_of_leg(int leg) {
  return 2 * leg;
}

static inline int node_partner(int node) {
  return node ^ 1;
}

/* Returns the number 1, with room for the legs. */
Network network_create(void);

/* Returns a node of a new pair. */
int network_add_pair(Network *network);

/* Sums over the pair of this node, as an index with 3, 6 or 8 colours. For 3, strings just pass
 * through either node. */
void network_sum_over(Network *network, int node, int colours);

static inline void network_link(Network *network, int from, int to) {
  network->next[from] = (signed char)to;
}

/* Adds a junction whose strings start at it and arrive at the nodes, or leave those and end at it.
 */
void network_add_junction(Network *network, const int nodes[3], bool starts);

/* Multiplies by a flow, or by its complex conjugate, with leg k given by nodes[k]. */
void network_add_flow(Network *network, const Flow *flow, const int nodes[FLOW_LEGS],
                      bool conjugate);

/* Appends the terms that do not vanish. They all have one denominator, and a flow may occur more
 * than once. Every summed node must have both a link to it and one from it, or neither. */
void network_reduce(Arena *arena, const Network *network, WeightedFlows *terms);

/* These two keep a flow in its one form. The second returns the sign that this brings, which is 0
 * if a sextet has both its strings at the junction. */
void flow_add_link(Flow *flow, int from, int to);
int flow_add_junction(Flow *flow, const int legs[3], bool starts);

#endif
