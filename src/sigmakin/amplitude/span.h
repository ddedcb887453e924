/* Exact Gaussian elimination, one vector at a time. It tells whether a vector of fractions is a
 * linear combination of earlier ones, and with which coefficients. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_SPAN_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_SPAN_H

#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  int index;
  int numerator, denominator;
} SparseEntry;

/* Entries that have the same index add up. */
typedef ARRAY(SparseEntry) SparseVector;

typedef struct {
  int pivot;
  /* The reduced vector, followed by its coefficients in terms of the vectors that were added. */
  uint32_t *residues;
} SpanRow;

/* The span of the vectors added so far. Set the first three fields, and leave `rows` empty. */
typedef struct {
  Arena *arena;
  int dimension, most_vectors;
  ARRAY(SpanRow) rows;
} LinearSpan;

/* If `vector` is independent of the span, adds it as vector `number` < most_vectors, and returns
 * false. Otherwise writes its `combination`, whose indices are such numbers, and returns true. A
 * dependent vector also gives false if a coefficient's numerator or denominator would exceed
 * 100. */
bool span_express(LinearSpan *span, SparseVector vector, int number, SparseVector *combination);

#endif
