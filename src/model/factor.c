#include "model/factor.h"

#include "support/bits.h"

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
  factor.numerator = (int)(numerator / divisor);
  factor.denominator = (int)(denominator / divisor);
  return factor;
}

Factor factor_fraction(int numerator, int denominator) {
  return with_fraction((Factor){0}, numerator, denominator);
}

Factor factor_with(Factor factor, ParameterId parameter, int power) {
  factor.power[parameter] = (signed char)(factor.power[parameter] + power);
  return factor;
}

Factor factor_scale(Factor factor, int numerator, int denominator) {
  return with_fraction(factor, (long long)factor.numerator * numerator,
                       (long long)factor.denominator * denominator);
}

Factor factor_multiply(Factor a, Factor b) {
  for (int id = 0; id < FACTOR_POWERS; id++)
    a.power[id] = (signed char)(a.power[id] + b.power[id]);
  return factor_scale(a, b.numerator, b.denominator);
}

Factor factor_divide(Factor a, Factor b) {
  for (int id = 0; id < FACTOR_POWERS; id++)
    a.power[id] = (signed char)(a.power[id] - b.power[id]);
  return factor_scale(a, b.denominator, b.numerator);
}

Factor factor_magnitude(Factor factor) {
  factor.numerator = abs(factor.numerator);
  return factor;
}

Factor factor_dimensionless(Factor factor) {
  int masses = 0;
  for (int id = 0; id < PARAMETER_INPUTS; id++) /* the only inputs in couplings are Yukawa masses */
    masses += factor.power[id];
  factor.power[PARAMETER_VEV] = (signed char)-masses;
  return factor;
}

Factor factor_add(Factor a, Factor b) {
  return with_fraction(
      a, (long long)a.numerator * b.denominator + (long long)b.numerator * a.denominator,
      (long long)a.denominator * b.denominator);
}

int factor_compare_powers(const Factor *a, const Factor *b) {
  return memcmp(a->power, b->power, sizeof a->power);
}

bool factor_is_fraction(const Factor *factor) {
  return !factor_compare_powers(factor, &(Factor){0});
}

bool factor_vanishes(const Factor *factor, uint32_t zero_parameters) {
  for (int id = 0; id < PARAMETER_INPUTS; id++)
    if (factor->power[id] && has_bit(zero_parameters, id))
      return true;
  return !factor->numerator;
}

long double factor_fraction_value(const Factor *factor) {
  return (long double)factor->numerator / factor->denominator;
}

long double factor_value(const Factor *factor, const Parameters *parameters) {
  long double value = factor_fraction_value(factor);
  for (int id = 0; id < PARAMETER_COUNT; id++)
    for (int k = 0; k < abs(factor->power[id]); k++)
      value = factor->power[id] > 0 ? value * parameters->value[id] : value / parameters->value[id];
  return value;
}
