/* The elimination works on residues modulo a prime, so that it neither rounds nor overflows. The
 * coefficients are then recovered by looking for small fractions with the same residues. */
#include "sigmakin/amplitude/span.h"

#include <stdlib.h>

enum {
  PRIME = 2147483647,
  LARGEST_SIMPLE = 100 /* the largest numerator or denominator of a result */
};

static uint32_t times(uint32_t a, uint32_t b) {
  return (uint32_t)((uint64_t)a * b % PRIME);
}

static uint32_t residue(int number) {
  return (uint32_t)(((int64_t)number + PRIME) % PRIME);
}

/* By Fermat's little theorem, the inverse is a^(PRIME - 2). */
static uint32_t inverse(uint32_t a) {
  uint32_t result = 1;
  for (uint32_t power = PRIME - 2; power && a != 1; power /= 2, a = times(a, a))
    result = power % 2 ? times(result, a) : result;
  return result;
}

static bool to_fraction(uint32_t value, SparseEntry *entry) {
  for (entry->denominator = 1; entry->denominator <= LARGEST_SIMPLE; entry->denominator++) {
    const int scaled = (int)times(value, (uint32_t)entry->denominator);
    entry->numerator = scaled > PRIME / 2 ? scaled - PRIME : scaled;
    if (abs(entry->numerator) <= LARGEST_SIMPLE)
      return true;
  }
  return false;
}

static uint32_t *reduce(const LinearSpan *span, SparseVector vector) {
  const int length = span->dimension + span->most_vectors;
  uint32_t *rest = NEW(span->arena, uint32_t, length);
  for (const SparseEntry *entry = vector.at; entry < vector.at + vector.count; entry++) {
    const uint32_t value = times(residue(entry->numerator), inverse(residue(entry->denominator)));
    rest[entry->index] = (rest[entry->index] + value) % PRIME;
  }
  for (int k = 0; k < span->rows.count; k++) {
    const SpanRow row = span->rows.at[k];
    const uint32_t share = PRIME - rest[row.pivot];
    for (int i = row.pivot; i < length && share != PRIME; i++)
      if (row.residues[i])
        rest[i] = (rest[i] + times(share, row.residues[i])) % PRIME;
  }
  return rest;
}

bool span_express(LinearSpan *span, SparseVector vector, int number, SparseVector *combination) {
  uint32_t *rest = reduce(span, vector);
  int pivot = 0;
  while (pivot < span->dimension && !rest[pivot])
    pivot++;
  if (pivot < span->dimension) {
    const uint32_t scale = inverse(rest[pivot]);
    rest[span->dimension + number] = 1;
    for (int i = pivot; i < span->dimension + span->most_vectors; i++)
      rest[i] = times(rest[i], scale);
    PUSH(span->arena, span->rows, (SpanRow){pivot, rest});
    return false;
  }
  *combination = (SparseVector){0};
  for (int k = 0; k < span->most_vectors; k++) {
    SparseEntry entry = {.index = k};
    if (!rest[span->dimension + k])
      continue;
    if (!to_fraction(PRIME - rest[span->dimension + k], &entry))
      return false;
    PUSH(span->arena, *combination, entry);
  }
  return true;
}
