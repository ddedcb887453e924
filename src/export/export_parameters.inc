/* $name.h says how to compile and call this file. */
#include "$name.h"

#include <math.h>
#include <stdlib.h>

enum { PARAMETER_COUNT = $value_count };

$complex_numbers;
/* A derived value that is not real, is out of range, or is zero though it may not be, is NaN. */
static long double usable(long double number, int may_vanish) {
  return isnormal((double)number) || (may_vanish && number == 0) ? number : NAN;
}

static void derive(long double *value) {
  $derivation;
}

$name_parameters $name_defaults(void) {
  $name_parameters given;
  $defaults;
  return given;
}

#define UNUSED(id, input) value[id] = given.input
#define ZERO(id, input)                                                                            \
  if ((value[id] = given.input) != 0)                                                              \
  return #input " is zero in this kernel: another value needs another export"
#define POSITIVE(id, input)                                                                        \
  if (!((value[id] = given.input) > 0 && isfinite(given.input)))                                   \
  return #input " must be a positive number in this kernel"
#define DERIVED(id, parameter)                                                                     \
  if (isnan(value[id]))                                                                            \
  return "the inputs leave no usable value for " #parameter

static const char *find_values(const $name_parameters *parameters, long double *value) {
  const $name_parameters given = parameters ? *parameters : $name_defaults();
  $check_inputs;
  derive(value);
  $check_derived;
  return NULL;
}

const char *$name_masses(const $name_parameters *parameters, double masses[$name_LEGS]) {
  long double value[PARAMETER_COUNT];
  const char *problem = masses ? find_values(parameters, value) : "masses is NULL";
  if (problem)
    return problem;
  $masses;
  return NULL;
}

enum { ARGUMENT_COUNT = $argument_count };

static const char *find_arguments(const $name_parameters *parameters, $precision *argument) {
  long double value[PARAMETER_COUNT];
  const char *problem = find_values(parameters, value);
  if (problem)
    return problem;
  $arguments;
  return NULL;
}

static const char *check_alpha_s(size_t events, const double *alpha_s) {
  for (size_t event = 0; alpha_s && event < events; event++)
    if (!(alpha_s[event] > 0 && isfinite(alpha_s[event])))
      return "alpha_s must be positive and finite for every event";
  return NULL;
}

#define sigmakin_kernel $name_kernel
