/* Partial widths, from matrix elements that the interpreter computes, so that no compiler is
 * needed and every back end gets the same numbers.
 *
 * A two-body width is exact. Others are integrated with quasi-random points. The results depend on
 * the seed, but not on the number of threads. */
#ifndef SIGMAKIN_WIDTH_PARTIAL_H
#define SIGMAKIN_WIDTH_PARTIAL_H

#include "width/decay.h"

/* Gives each decay its width and error: the exact one for two products, and else a rough one. The
 * decays must be open and finite, and have diagrams. */
sk_status partial_widths_estimate(const Parent *parent, Decay *decays, int count, uint64_t seed,
                                  sk_error *error);

/* Integrates further, until the sum of the widths has the relative error `accuracy`, or until a
 * limit of work. */
sk_status partial_widths_refine(const Parent *parent, Decay *decays, int count, uint64_t seed,
                                double accuracy, sk_error *error);

/* Puts the largest width first, drops those that are zero, and returns how many are left. */
int partial_widths_sort(Decay *decays, int count);

#endif
