/* Two QR decompositions with pivoting. The first finds how many independent directions the
 * couplings have, since one Wilson coefficient is in many of them. The second picks the cards whose
 * monomials span those of all. Both are in long double, so that what rounding leaves of a vector is
 * far below what a kernel could resolve. */
#include "reweight/basis.h"

#include <math.h>

/* A vector lies in the span of others if less than this fraction of its length is left. */
static const long double negligible = 1e-14L;

/* The most multiplications of a decomposition, which then takes about a second. */
static const double most_work = 3e8;

typedef struct {
  int count, length;
  long double *vectors; /* [count][length]; they become their remainders */
  int rank, *pivots;
  long double *lengths;     /* of the vectors as they were */
  long double *coordinates; /* [count][width], along the orthonormal directions found */
  int width;
} Decomposition;

static long double dot(const long double *a, const long double *b, int length) {
  long double sum = 0;
  for (int k = 0; k < length; k++)
    sum += a[k] * b[k];
  return sum;
}

/* Takes the direction of the pivot's remainder out of all vectors. Returns the vector of which the
 * largest fraction is then left, or -1 if nothing is left of any. */
static int eliminate(Decomposition *qr, int pivot, long double *direction) {
  const long double *chosen = qr->vectors + (size_t)pivot * qr->length;
  const long double size = sqrtl(dot(chosen, chosen, qr->length));
  for (int k = 0; k < qr->length; k++)
    direction[k] = chosen[k] / size;
  int next = -1;
  long double most = negligible;
  for (int number = 0; number < qr->count; number++) {
    long double *vector = qr->vectors + (size_t)number * qr->length;
    const long double along = dot(vector, direction, qr->length);
    qr->coordinates[(size_t)number * qr->width + qr->rank] = along;
    for (int k = 0; k < qr->length; k++)
      vector[k] = number == pivot ? 0 : vector[k] - along * direction[k];
    const long double left = sqrtl(dot(vector, vector, qr->length));
    if (left > most * qr->lengths[number]) {
      most = left / qr->lengths[number];
      next = number;
    }
  }
  qr->pivots[qr->rank++] = pivot;
  return next;
}

/* The first vector that is not zero is the first pivot. Returns false if that is too much work. */
static bool decompose(Arena *arena, Decomposition *qr) {
  qr->width = smaller(qr->count, qr->length);
  qr->pivots = NEW(arena, int, qr->width);
  qr->lengths = NEW(arena, long double, qr->count);
  qr->coordinates = NEW(arena, long double, (size_t)qr->count * qr->width);
  long double *direction = NEW(arena, long double, qr->length);
  int pivot = -1;
  for (int number = qr->count - 1; number >= 0; number--) {
    const long double *vector = qr->vectors + (size_t)number * qr->length;
    qr->lengths[number] = sqrtl(dot(vector, vector, qr->length));
    if (!isfinite(qr->lengths[number]))
      return false;
    pivot = qr->lengths[number] > 0 ? number : pivot;
  }
  while (pivot >= 0 && qr->rank < qr->width &&
         (double)qr->count * qr->length * qr->rank < most_work)
    pivot = eliminate(qr, pivot, direction);
  return pivot < 0;
}

/* Each card's couplings less the first's, in units of the largest such difference. */
static long double *scaled_differences(Arena *arena, const Insertions *insertions, int cards) {
  const int count = insertions->count;
  long double *differences = NEW(arena, long double, (size_t)cards *count);
  for (int k = 0; k < count; k++) {
    long double largest = 0;
    for (int card = 0; card < cards; card++) {
      differences[card * count + k] = insertions->values[card * count + k] - insertions->values[k];
      largest = fmaxl(largest, fabsl(differences[card * count + k]));
    }
    for (int card = 0; card < cards; card++)
      differences[card * count + k] /= largest;
  }
  return differences;
}

/* Writes `product` times each monomial of at most `degree`, and returns the end. */
static long double *put_monomials(long double *end, long double product,
                                  const long double *variables, int count, int degree) {
  *end++ = product;
  for (int k = 0; k < count && degree > 0; k++)
    end = put_monomials(end, product * variables[k], variables + k, count - k, degree - 1);
  return end;
}

static double count_monomials(int variables, int degree) {
  double count = 1;
  for (int k = 1; k <= degree; k++)
    count = count * (variables + k) / k;
  return count;
}

/* Solves the triangular system of the pivots' coordinates. */
static Combination combine(Arena *arena, const Decomposition *qr, int card) {
  Combination combination = {0};
  long double *own = qr->coordinates + (size_t)card * qr->width;
  for (int step = qr->rank - 1; step >= 0; step--) {
    const int pivot = qr->pivots[step];
    const long double *other = qr->coordinates + (size_t)pivot * qr->width;
    const long double coefficient = own[step] / other[step];
    for (int k = 0; k < step; k++)
      own[k] -= coefficient * other[k];
    if (fabsl(coefficient) * qr->lengths[pivot] > negligible / 10 * qr->lengths[card])
      PUSH(arena, combination, (BasisTerm){pivot, (double)coefficient});
  }
  return combination;
}

Combination *basis_find(Arena *arena, const Insertions *insertions, int card_count) {
  enum { MOST_MONOMIALS_IN_ALL = 1 << 22 };
  Combination *combinations = NEW(arena, Combination, card_count);
  Decomposition couplings = {.count = card_count,
                             .length = insertions->count,
                             .vectors = scaled_differences(arena, insertions, card_count)};
  if (!decompose(arena, &couplings))
    return combinations;
  const double monomials = count_monomials(couplings.rank, 2 * insertions->degree);
  if (monomials * card_count > MOST_MONOMIALS_IN_ALL)
    return combinations;
  Decomposition qr = {.count = card_count, .length = (int)monomials};
  long double *end = qr.vectors = NEW(arena, long double, (size_t)card_count *qr.length);
  for (int card = 0; card < card_count; card++)
    end = put_monomials(end, 1, couplings.coordinates + (size_t)card * couplings.width,
                        couplings.rank, 2 * insertions->degree);
  if (!decompose(arena, &qr))
    return combinations;
  bool *is_pivot = NEW(arena, bool, card_count);
  for (int step = 0; step < qr.rank; step++)
    is_pivot[qr.pivots[step]] = true;
  for (int card = 0; card < card_count; card++)
    if (!is_pivot[card])
      combinations[card] = combine(arena, &qr, card);
  return combinations;
}
