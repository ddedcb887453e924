#include "model/factor.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static Factor with_fraction(Factor factor, long long numerator, long long denominator) {
  long long divisor = llabs(denominator);
  for (long long rest = llabs(numerator); rest;) {
    const long long remainder = divisor % rest;
    divisor = rest;
    rest = remainder;
  }
  if (denominator < 0)
    divisor = -divisor;
  const bool fits =
      denominator && llabs(numerator / divisor) <= INT_MAX && denominator / divisor <= INT_MAX;
  factor.numerator = fits ? (int)(numerator / divisor) : 1;
  factor.denominator = fits ? (int)(denominator / divisor) : 0;
  return factor;
}

Factor factor_fraction(int numerator, int denominator) {
  return with_fraction((Factor){0}, numerator, denominator);
}

/* Past the end of the list, a number above all parameters. */
static int parameter_at(const Factor *factor, int place) {
  return place < FACTOR_PARAMETERS && factor->power[place] ? factor->parameter[place] : INT_MAX;
}

/* The fraction of `a`, with its powers plus `sign` times those of `b`. */
static Factor merge_powers(const Factor *a, const Factor *b, int sign) {
  Factor merged = {.numerator = a->numerator, .denominator = a->denominator};
  for (int i = 0, j = 0, count = 0;;) {
    const int in_a = parameter_at(a, i), in_b = parameter_at(b, j), id = smaller(in_a, in_b);
    if (id == INT_MAX)
      return merged;
    const int power = (in_a == id ? a->power[i++] : 0) + (in_b == id ? sign * b->power[j++] : 0);
    if (power && count == FACTOR_PARAMETERS)
      return with_fraction(merged, 1, 0);
    if (power) {
      merged.parameter[count] = (int16_t)id;
      merged.power[count++] = (int8_t)power;
    }
  }
}

Factor factor_with(Factor factor, ParameterId parameter, int power) {
  const Factor single = {.parameter = {(int16_t)parameter}, .power = {(int8_t)power}};
  return merge_powers(&factor, &single, 1);
}

Factor factor_with_powers_of(Factor factor, const Factor *other) {
  Factor result = *other;
  result.numerator = factor.numerator;
  result.denominator = factor.denominator;
  return result;
}

Factor factor_scale(Factor factor, int numerator, int denominator) {
  return with_fraction(factor, (long long)factor.numerator * numerator,
                       (long long)factor.denominator * denominator);
}

Factor factor_multiply(Factor a, Factor b) {
  return factor_scale(merge_powers(&a, &b, 1), b.numerator, b.denominator);
}

Factor factor_divide(Factor a, Factor b) {
  return factor_scale(merge_powers(&a, &b, -1), b.denominator, b.denominator ? b.numerator : 0);
}

Factor factor_with_common_powers(Factor factor, const Factor *other, ParameterId first) {
  for (int k = factor_length(&factor) - 1; k >= 0 && factor.parameter[k] >= first; k--) {
    const int excess = factor.power[k] - factor_power(other, factor.parameter[k]);
    if (excess > 0)
      factor = factor_with(factor, factor.parameter[k], -excess);
  }
  return factor;
}

Factor factor_magnitude(Factor factor) {
  factor.numerator = abs(factor.numerator);
  return factor;
}

Factor factor_add(Factor a, Factor b) {
  return with_fraction(
      a, (long long)a.numerator * b.denominator + (long long)b.numerator * a.denominator,
      (long long)a.denominator * b.denominator);
}

int factor_length(const Factor *factor) {
  int length = 0;
  while (length < FACTOR_PARAMETERS && factor->power[length])
    length++;
  return length;
}

int factor_power(const Factor *factor, ParameterId parameter) {
  for (int k = 0; k < FACTOR_PARAMETERS && factor->power[k]; k++)
    if (factor->parameter[k] == parameter)
      return factor->power[k];
  return 0;
}

/* The first parameter whose powers differ decides: 0 comes first, and negative powers last. */
int factor_compare_powers(const Factor *a, const Factor *b) {
  for (int k = 0;; k++) {
    const int in_a = parameter_at(a, k), in_b = parameter_at(b, k);
    if (in_a != in_b)
      return in_a < in_b ? 1 : -1;
    if (in_a == INT_MAX)
      return 0;
    if (a->power[k] != b->power[k])
      return (uint8_t)a->power[k] - (uint8_t)b->power[k];
  }
}

bool factor_is_fraction(const Factor *factor) {
  return !factor->power[0];
}

bool factor_vanishes(const Factor *factor, const ParameterSet *zeros) {
  for (int k = factor_length(factor) - 1; k >= 0; k--)
    if (parameter_set_has(zeros, factor->parameter[k]))
      return true;
  return !factor->numerator;
}

long double factor_fraction_value(const Factor *factor) {
  return (long double)factor->numerator / factor->denominator;
}
