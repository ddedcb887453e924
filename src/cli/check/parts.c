#include "cli/check/parts.h"

static Part joined(Part left, const Part *right) {
  left.iterations += right->iterations;
  sk_statistics_merge(&left.values, &right->values);
  sk_statistics_merge(&left.weights, &right->weights);
  return left;
}

static bool are_siblings(const Part *left, const Part *right) {
  return left->iterations == right->iterations && left->first / left->iterations % 2 == 0;
}

void parts_add(Parts *parts, Part next) {
  while (parts->count > 0 && are_siblings(&parts->at[parts->count - 1], &next))
    next = joined(parts->at[--parts->count], &next);
  parts->at[parts->count++] = next;
}

Part parts_sum(const Parts *parts) {
  Part sum = {0};
  for (int index = 0; index < parts->count; index++)
    sum = joined(sum, &parts->at[index]);
  return sum;
}
