/* Merges the statistics of the iterations along one fixed binary tree over their numbers. The sums
 * therefore round alike however the iterations are shared among the workers. */
#ifndef SIGMAKIN_CLI_CHECK_SUBTREES_H
#define SIGMAKIN_CLI_CHECK_SUBTREES_H

#include "sigmakin.h"

typedef struct {
  uint64_t first, iterations;
  sk_statistics values, weights;
} Subtree;

/* The largest complete subtrees that cover a range of iterations, in order. There are at most two
 * of each size. Start from all zeros. */
typedef struct {
  int count;
  Subtree at[2 * 64];
} Subtrees;

/* Appends one iteration or a subtree, which must start where the range ends. */
void subtrees_add(Subtrees *subtrees, Subtree next);

Subtree subtrees_sum(const Subtrees *subtrees);

#endif
