#include "collision/options.h"

#include "support/error.h"

#include <string.h>
#include <strings.h>

/* In GeV. Far beyond any collider, and far within the range of doubles. */
static const double most_energy = 1e12;

static sk_status parse_positive(const char *name, const char *value, double most, double *number,
                                sk_error *error) {
  TRY(options_number(name, value, number, error));
  if (*number <= 0 || *number > most)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s must be positive and at most %g, not '%s'", name,
                most, value);
  return SK_OK;
}

static sk_status parse_beams(Arena *arena, const char *value, double *beams, sk_error *error) {
  char *first = arena_copy(arena, value, strlen(value) + 1);
  char *comma = strchr(first, ',');
  if (!comma || strchr(comma + 1, ','))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "beams takes two energies in GeV, as in 6500,6500, not '%s'", value);
  *comma = '\0';
  const char *second = comma + 1 + strspn(comma + 1, " ");
  TRY(parse_positive("a beam's energy", first, most_energy, &beams[0], error));
  return parse_positive("a beam's energy", second, most_energy, &beams[1], error);
}

const char *scale_name(ScaleKind kind) {
  static const char *const names[] = {[SCALE_FIXED] = "",
                                      [SCALE_HALF_HT] = "ht/2",
                                      [SCALE_LARGEST_MT] = "max-mt",
                                      [SCALE_SQRT_S] = "sqrts"};
  return names[kind];
}

static sk_status parse_scale(const char *value, CollisionOptions *options, sk_error *error) {
  options->scale_is_given = true;
  options->scale_kind = SCALE_SQRT_S;
  while (options->scale_kind != SCALE_FIXED &&
         strcasecmp(value, scale_name(options->scale_kind)) != 0)
    options->scale_kind--;
  if (options->scale_kind != SCALE_FIXED ||
      parse_positive("scale", value, most_energy, &options->scale, NULL) == SK_OK)
    return SK_OK;
  return FAIL(error, SK_ERROR_ARGUMENT,
              "scale must be a positive number of GeV, max-mt, sqrts or ht/2, not '%s'", value);
}

static sk_status parse_phase_space(const char *value, bool *rambo, sk_error *error) {
  *rambo = strcmp(value, "rambo") == 0;
  if (*rambo || strcmp(value, "channels") == 0)
    return SK_OK;
  return FAIL(error, SK_ERROR_ARGUMENT, "unknown phase-space '%s': use one of channels, rambo",
              value);
}

/* NULL unless the option has this name and a value. */
static const char *value_of(const char *option, const char *name) {
  const size_t length = strlen(name);
  const bool named = strncmp(option, name, length) == 0 && option[length] == '=';
  return named && option[length + 1] ? option + length + 1 : NULL;
}

/* Sets `*passed` to what the plans get in the option's place, if anything. */
static sk_status parse_option(Arena *arena, const char *option, CollisionOptions *options,
                              const char **passed, sk_error *error) {
  if (value_of(option, "sqrts"))
    return parse_positive("sqrts", value_of(option, "sqrts"), most_energy, &options->sqrts, error);
  if (value_of(option, "beams"))
    return parse_beams(arena, value_of(option, "beams"), options->beams, error);
  if (value_of(option, "scale"))
    return parse_scale(value_of(option, "scale"), options, error);
  if (value_of(option, "alphas"))
    return parse_positive("alphas", value_of(option, "alphas"), 10, &options->alpha_s, error);
  if (value_of(option, "alphas-mz"))
    return parse_positive("alphas-mz", value_of(option, "alphas-mz"), 0.5, &options->alpha_s_mz,
                          error);
  if (value_of(option, "cut"))
    return cuts_set(&options->cuts, value_of(option, "cut"), error);
  if (value_of(option, "phase-space"))
    return parse_phase_space(value_of(option, "phase-space"), &options->rambo, error);
  if (value_of(option, "pdf")) {
    options->pdf = value_of(option, "pdf");
  } else if (value_of(option, "precision")) {
    options->double_double = strcmp(option, "precision=" DOUBLE_DOUBLE_NAME) == 0;
    *passed = options->double_double ? "precision=double" : option;
  } else if (value_of(option, "device")) {
    options->all_devices = strcmp(option, "device=all") == 0;
    *passed = options->all_devices ? "device=0" : option;
  } else {
    if (value_of(option, "card"))
      options->card = value_of(option, "card");
    *passed = option;
  }
  return SK_OK;
}

sk_status collision_options_parse(Arena *arena, const Model *model, const char *const *list, CollisionOptions *options,
                                  sk_error *error) {
  *options = (CollisionOptions){0};
  ARRAY(const char *) for_plans = {0};
  for (; list && *list; list++) {
    const char *passed = NULL;
    TRY(parse_option(arena, *list, options, &passed, error));
    if (passed)
      PUSH(arena, for_plans, passed);
  }
  PUSH(arena, for_plans, NULL);
  TRY(options_parse_among(model, for_plans.at,
                          "sqrts, beams, pdf, scale, alphas, alphas-mz, cut, phase-space, ",
                          &options->plan, error));
  if (options->plan.rng != RNG_PHILOX)
    return FAIL(error, SK_ERROR_ARGUMENT, "rng=%s serves only batches: collisions use Philox",
                rng_name(options->plan.rng));
  if (options->alpha_s > 0 && options->alpha_s_mz > 0)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "alphas fixes alpha_s, and alphas-mz makes it run: give only one of them");
  if ((options->sqrts > 0) == (options->beams[0] > 0))
    return FAIL(error, SK_ERROR_ARGUMENT, "give the energy with the option sqrts or beams%s",
                options->sqrts > 0 ? ", not with both" : "");
  return SK_OK;
}
