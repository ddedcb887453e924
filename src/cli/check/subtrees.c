#include "cli/check/subtrees.h"

static Subtree joined(Subtree left, const Subtree *right) {
  left.iterations += right->iterations;
  sk_statistics_merge(&left.values, &right->values);
  sk_statistics_merge(&left.weights, &right->weights);
  return left;
}

static bool are_siblings(const Subtree *left, const Subtree *right) {
  return left->iterations == right->iterations && left->first / left->iterations % 2 == 0;
}

void subtrees_add(Subtrees *subtrees, Subtree next) {
  while (subtrees->count > 0 && are_siblings(&subtrees->at[subtrees->count - 1], &next))
    next = joined(subtrees->at[--subtrees->count], &next);
  subtrees->at[subtrees->count++] = next;
}

Subtree subtrees_sum(const Subtrees *subtrees) {
  Subtree sum = {0};
  for (int index = 0; index < subtrees->count; index++)
    sum = joined(sum, &subtrees->at[index]);
  return sum;
}
