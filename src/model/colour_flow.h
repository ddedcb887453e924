/* The colour structure of a vertex, a current or an amplitude, which is called a flow.
 *
 * A flow is a product of strings of generators, (T^a ... T^b)_ij, and of traces. All legs count as
 * incoming. A string runs from an antitriplet through any octets to a triplet, and is stored as
 * each leg's successor. For example, g g > t t~ has the legs 0 to 3 and two flows, 2 > 0 > 1 > 3
 * and 2 > 1 > 0 > 3.
 *
 * A sextet is a symmetric pair of triplets, so two strings end at it, and two start at an
 * antisextet. Since the pair is symmetric, a flow need not say which string has which of the two.
 *
 * A junction is the tensor epsilon_ijk, at which three strings start, or three end. It is stored as
 * the set of the legs next to it, and has its indices in the order of those legs. No string runs
 * straight from one junction to another, since such a pair is a sum of strings. */
#ifndef SIGMAKIN_MODEL_COLOUR_FLOW_H
#define SIGMAKIN_MODEL_COLOUR_FLOW_H

#include "support/legs.h"

#include <stdint.h>
#include <string.h>

/* The flow of a current has one more leg, which stands for the rest of the diagram. */
enum { NO_LEG = -1, OPEN_LEG = MAX_LEGS, FLOW_LEGS };

/* A leg has at most two ends of strings, and a junction takes three. One more place makes a Flow a
 * whole number of ints, so that a VertexColour has no padding. */
enum { MAX_JUNCTIONS = 2 * MAX_LEGS / 3 + 1, JUNCTION_STARTS = 1 << FLOW_LEGS };

/* Equal flows have equal bytes. */
typedef struct {
  signed char next[FLOW_LEGS];   /* the leg that follows in the string, or NO_LEG */
  signed char second[FLOW_LEGS]; /* if two legs follow an antisextet, the higher one */
  /* A bit for each of the three legs, and JUNCTION_STARTS if their strings start at the junction.
   * The list descends, and so ends in zeros. */
  uint16_t junction[MAX_JUNCTIONS];
} Flow;

static inline Flow flow_empty(void) {
  Flow flow = {0};
  memset(flow.next, NO_LEG, sizeof flow.next);
  memset(flow.second, NO_LEG, sizeof flow.second);
  return flow;
}

#endif
