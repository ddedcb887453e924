#include "model/parameters.h"

#include "support/bits.h"
#include "support/error.h"

#include <math.h>
#include <strings.h>

static const char *const names[] = {
    "aEWM1", "Gf",  "aS",    "MZ",  "MH",  "MT",  "MB", "MC",  "MTA", "MM",   "Me", "ymt",
    "ymb",   "ymc", "ymtau", "ymm", "yme", "WT",  "WZ", "WW",  "WH",  "WTau", "MW", "aEW",
    "gs",    "ee",  "sw",    "cw",  "vev", "lam", "gw", "zlu", "zld", "zll"};
_Static_assert(sizeof names / sizeof *names == PARAMETER_COUNT, "each parameter has a name");

/* The others are zero. */
static const double defaults[PARAMETER_INPUTS] = {
    [PARAMETER_AEWM1] = 132.507, [PARAMETER_GF] = 1.16639e-5, [PARAMETER_AS] = 0.118,
    [PARAMETER_MZ] = 91.188,     [PARAMETER_MH] = 125,        [PARAMETER_MT] = 173,
    [PARAMETER_MB] = 4.7,        [PARAMETER_MTA] = 1.777,     [PARAMETER_YMT] = 173,
    [PARAMETER_YMB] = 4.7,       [PARAMETER_YMTAU] = 1.777,   [PARAMETER_WT] = 1.4915,
    [PARAMETER_WZ] = 2.441404,   [PARAMETER_WW] = 2.0476,     [PARAMETER_WH] = 6.382339e-3};

#include "model/derive.inc"

void parameters_derive(Parameters *parameters) {
  derive(parameters->value);
}

Parameters parameters_narrowed(const Parameters *parameters, double fraction) {
  Parameters narrowed = *parameters;
  for (ParameterId id = 0; id < PARAMETER_INPUTS; id++)
    narrowed.value[id] *= parameter_is_narrowed(id) ? fraction : 1;
  return narrowed;
}

uint32_t parameter_inputs(ParameterId id) {
  const uint32_t electroweak = 1U << PARAMETER_AEWM1 | 1U << PARAMETER_GF | 1U << PARAMETER_MZ;
  switch (id) {
  case PARAMETER_GS:
    return 1U << PARAMETER_AS;
  case PARAMETER_AEW:
  case PARAMETER_EE:
    return 1U << PARAMETER_AEWM1;
  case PARAMETER_LAMBDA:
    return electroweak | 1U << PARAMETER_MH;
  default:
    return id < PARAMETER_INPUTS ? 1U << id : electroweak;
  }
}

uint32_t parameters_unknown(const Parameters *parameters) {
  uint32_t unknown = 0;
  for (int id = 0; id < PARAMETER_INPUTS; id++)
    unknown |= (uint32_t)(isnan(parameters->value[id]) != 0) << id;
  return unknown;
}

Parameters parameters_default(void) {
  Parameters parameters = {0};
  for (int id = 0; id < PARAMETER_INPUTS; id++)
    parameters.value[id] = defaults[id];
  parameters_derive(&parameters);
  return parameters;
}

const char *parameter_name(ParameterId id) {
  return names[id];
}

ParameterId parameter_find(const char *name) {
  for (int id = 0; id < PARAMETER_COUNT; id++)
    if (!strcasecmp(name, names[id]))
      return id;
  return PARAMETER_NONE;
}

sk_status parameters_set(Parameters *parameters, const char *name, double value, sk_error *error) {
  const ParameterId id = parameter_find(name);
  if (id == PARAMETER_NONE)
    return FAIL(error, SK_ERROR_ARGUMENT, "unknown parameter '%s'", name);
  if (id >= PARAMETER_INPUTS)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s is derived from the inputs and cannot be set",
                names[id]);
  const bool may_vanish = parameter_may_vanish(id);
  if (!isfinite(value) || value < 0 || (value == 0 && !may_vanish))
    return FAIL(error, SK_ERROR_ARGUMENT, "%s must be a %s number, not %g", names[id],
                may_vanish ? "non-negative" : "positive", value);
  Parameters changed = *parameters;
  changed.value[id] = value;
  parameters_derive(&changed);
  for (int derived = PARAMETER_INPUTS; derived < PARAMETER_COUNT; derived++)
    if (isnan(changed.value[derived]) && has_bit(parameter_inputs(derived), id) &&
        !(parameter_inputs(derived) & parameters_unknown(&changed)))
      return FAIL(error, SK_ERROR_ARGUMENT, "%s = %g leaves no usable value for %s", names[id],
                  value, names[derived]);
  *parameters = changed;
  return SK_OK;
}

uint32_t parameters_zeros(const Parameters *parameters) {
  uint32_t zeros = 0;
  for (int id = 0; id < PARAMETER_INPUTS; id++)
    zeros |= (uint32_t)(parameters->value[id] == 0) << id;
  return zeros;
}
