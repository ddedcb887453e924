/* Exact linear algebra: tells whether a vector of fractions is a combination of earlier ones. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_SPAN_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_SPAN_H

#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  int index;
  int numerator, denominator;
} Entry;

/* A sparse vector. Entries with one index add up. */
typedef ARRAY(Entry) Entries;

typedef struct {
  int pivot;
  uint32_t *residues; /* the reduced vector, then how much it holds of each vector that was added */
} SpanRow;

/* Start with the first three fields. */
typedef struct {
  Arena *arena;
  int dimension, most_vectors;
  ARRAY(SpanRow) rows;
} Span;

/* If `vector` is a combination with simple fractions of those that were added, returns true and
 * that combination, with their numbers as indices. If it is independent, adds it as `number`. */
bool span_express(Span *span, Entries vector, int number, Entries *combination);

#endif
