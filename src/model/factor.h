/* Coefficients that do not depend on the event: a fraction times powers of parameters, such as
 * -2/3 ee sw^-1. They are exact, so that the planner can tell when two currents differ by a factor
 * only. The fraction has room for the couplings of an amplitude, at most 12^6 with six vertices of
 * the Standard Model, but not for their square. One that overflows gets the denominator 0, and so
 * does all that is computed from it. */
#ifndef SIGMAKIN_MODEL_FACTOR_H
#define SIGMAKIN_MODEL_FACTOR_H

#include "model/sets.h"

/* The builder refuses a model whose diagrams of eight legs could need more. A larger product gets
 * the denominator 0, like a fraction that does not fit. */
enum { FACTOR_PARAMETERS = 24 };

/* A Factor has no padding and one canonical form, so it can be hashed and compared as bytes. */
typedef struct {
  int numerator, denominator;           /* in lowest terms, the denominator positive */
  int16_t parameter[FACTOR_PARAMETERS]; /* ascending */
  int8_t power[FACTOR_PARAMETERS];      /* of each parameter; both lists end in zeros */
} Factor;

Factor factor_fraction(int numerator, int denominator);

/* `factor` times a parameter to a power. */
Factor factor_with(Factor factor, ParameterId parameter, int power);

/* The fraction of `factor`, with the parameters and powers of `other`. */
Factor factor_with_powers_of(Factor factor, const Factor *other);

Factor factor_multiply(Factor a, Factor b);
Factor factor_scale(Factor factor, int numerator, int denominator);
Factor factor_divide(Factor a, Factor b);
Factor factor_magnitude(Factor factor);

/* Lowers the powers of the parameters from `first` on, which must be positive, to at most those of
 * `other`. */
Factor factor_with_common_powers(Factor factor, const Factor *other, ParameterId first);

/* `a` and `b` must have the same powers. */
Factor factor_add(Factor a, Factor b);

/* The number of parameters whose power is not zero. */
int factor_length(const Factor *factor);
int factor_power(const Factor *factor, ParameterId parameter);

/* Compares two factors for sorting, and ignores their fractions. */
int factor_compare_powers(const Factor *a, const Factor *b);

bool factor_is_fraction(const Factor *factor);
bool factor_vanishes(const Factor *factor, const ParameterSet *zeros);
long double factor_fraction_value(const Factor *factor);

#endif
