/* Applies the distributive law to the terms of each current.
 *
 * Terms that differ in one operand alone become one term, whose operand is a new current: the sum
 * of the old ones, with their coefficients. For example, a quark absorbs both the photon and the Z
 * of a pair of leptons. Adding the two first takes one vertex for each chirality in place of two,
 * and the sum serves every vertex on that quark's line. Colour flows of several quark lines gain in
 * the same way. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_COMMON_OPERANDS_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_COMMON_OPERANDS_H

#include "sigmakin/amplitude/bundles.h"

/* Takes the sums that save operations, and bundles each with its operands if they fit. */
void common_operands_factor_out(Dag *dag, Bundles *bundles);

#endif
