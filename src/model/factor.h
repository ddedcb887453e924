/* Coefficients that do not depend on the event: a fraction times powers of parameters. They are
 * exact, so that the planner can tell when two currents differ by a factor only. The fraction has
 * room for the couplings of an amplitude, at most 12^6 with six vertices, but not for their square.
 */
#ifndef SIGMAKIN_MODEL_FACTOR_H
#define SIGMAKIN_MODEL_FACTOR_H

#include "model/parameters.h"

enum { FACTOR_POWERS = (PARAMETER_COUNT + 3) / 4 * 4 }; /* leaves no padding */

typedef struct {
  int numerator, denominator; /* in lowest terms, the denominator positive */
  signed char power[FACTOR_POWERS];
} Factor;

Factor factor_fraction(int numerator, int denominator);

/* `factor` times a parameter to a power. */
Factor factor_with(Factor factor, ParameterId parameter, int power);

Factor factor_multiply(Factor a, Factor b);
Factor factor_scale(Factor factor, int numerator, int denominator);
Factor factor_divide(Factor a, Factor b);
Factor factor_magnitude(Factor factor);

/* A product of couplings, over the power of vev that leaves it no mass dimension. */
Factor factor_dimensionless(Factor factor);

/* `a` and `b` must have the same powers. */
Factor factor_add(Factor a, Factor b);

/* Orders factors by their powers alone. */
int factor_compare_powers(const Factor *a, const Factor *b);

bool factor_is_fraction(const Factor *factor);
bool factor_vanishes(const Factor *factor, uint32_t zero_parameters);
long double factor_fraction_value(const Factor *factor);
long double factor_value(const Factor *factor, const Parameters *parameters);

#endif
