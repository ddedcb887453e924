/* Finds currents that are linear combinations of others, and computes them as such sums, which is
 * cheaper than their vertices.
 *
 * Each current is written as a vector of fractions, with a coordinate for each distinct product of
 * operands. Gaussian elimination (span.h) among the currents of one key then finds the dependent
 * ones. Smaller currents go first, and their relations are substituted into the larger ones.
 *
 * The Kleiss-Kuijf relations are an example: for three gluons, J(123) + J(231) + J(312) = 0, and
 * only (k - 1)! of the k! orders of k gluons need vertices. No such identity is assumed, however.
 * Relations are found among the actual terms, so they hold whichever diagrams a process leaves
 * out. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_RELATIONS_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_RELATIONS_H

#include "sigmakin/amplitude/bundles.h"

/* Applies the relations, and bundles related currents where they fit. Unless the flows are an
 * output, dependent partial amplitudes may be folded into the colour matrix. Their flows then have
 * NO_CURRENT as their amplitude. */
void relations_apply(Dag *dag, Bundles *bundles);

#endif
