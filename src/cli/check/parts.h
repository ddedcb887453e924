/* Statistics of ranges of iterations, merged along one binary tree over the iterations' numbers.
 * They therefore round alike however the iterations are shared out. */
#ifndef SIGMAKIN_CLI_CHECK_PARTS_H
#define SIGMAKIN_CLI_CHECK_PARTS_H

#include "sigmakin.h"

typedef struct {
  uint64_t first, iterations;
  sk_statistics values, weights;
} Part;

/* The largest whole subtrees of a range: at most two of each size. Start from all zeros. */
typedef struct {
  int count;
  Part at[2 * 64];
} Parts;

/* Adds a single iteration or a subtree, which starts where the parts end. */
void parts_add(Parts *parts, Part next);

Part parts_sum(const Parts *parts);

#endif
