#include "reweight/options.h"

#include "support/error.h"

#include <stdio.h>

static const char *value_of(const char *option, const char *name) {
  const size_t length = strlen(name);
  return strncmp(option, name, length) == 0 && option[length] == '=' ? option + length + 1 : NULL;
}

sk_status reweight_options_parse(Arena *arena, const Model *model, const char *const *list,
                                 ReweightOptions *options, sk_error *error) {
  *options = (ReweightOptions){0};
  ARRAY(const char *) of_plans = {0};
  for (const char *const *option = list; option && *option; option++) {
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(*option, "="), *option);
    const char *value;
    if (strcmp(name, "card") == 0 || model_find_parameter(model, name) != PARAMETER_NONE)
      return FAIL(error, SK_ERROR_ARGUMENT, "'%s' is no option here: the job names the cards",
                  *option);
    if ((value = value_of(*option, "process"))) {
      options->processes = value;
    } else if ((value = value_of(*option, "helicities"))) {
      options->sum_helicities = strcmp(value, "summed") == 0;
      if (!options->sum_helicities && strcmp(value, "given") != 0)
        return FAIL(error, SK_ERROR_ARGUMENT, "unknown helicities '%s': use one of given, summed",
                    value);
    } else {
      PUSH(arena, of_plans, *option);
    }
  }
  PUSH(arena, of_plans, NULL);
  return options_parse_among(model, of_plans.at, "", &options->plan, error);
}
