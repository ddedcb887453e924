/* Turns the closing vertices of one colour flow into a partial amplitude.
 *
 * At each closing vertex one branch, the largest, is set apart, and the others are combined into an
 * amputated current, which is one without a propagator. The amplitude is then a short sum of dot
 * products. For example, the vertex that joins t, t~ and the gluon current J(12) becomes
 * J(12).A(34), with the bilinear A(34) = t-bar gamma t. A(34) does not depend on the states of legs
 * 1 and 2, so it is computed once for all of them. Vertices that set the same branch apart share
 * one dot product. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_CLOSING_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_CLOSING_H

#include "sigmakin/amplitude/recursion.h"

/* Appends the amplitude's terms to `terms`. The contributions must have the same quantum numbers
 * and late lines, and `order` lists the legs as flow_order does. */
void closing_add_terms(Dag *dag, const Contribution *contributions, int count,
                       const signed char order[MAX_LEGS], Terms *terms);

#endif
