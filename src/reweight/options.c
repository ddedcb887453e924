#include "reweight/options.h"

#include "model/standard_model.h"
#include "options/lookup.h"
#include "support/error.h"

#include <string.h>

static sk_status store(const OptionValue *value, void *context, sk_error *error) {
  ReweightOptions *options = context;
  switch (value->row->id) {
  case OPTION_PROCESS:
    options->processes = value->text;
    return SK_OK;
  case OPTION_HELICITIES:
    options->sum_helicities = option_chose(value, "summed");
    return SK_OK;
  case OPTION_MODEL:
    options->model_is_given = true;
    return SK_OK;
  default:
    return options_store(value, &options->plan, error);
  }
}

sk_status reweight_options_parse(Arena *arena, const Model *model, const char *const *list,
                                 ReweightOptions *options, sk_error *error) {
  for (const char *const *option = list; option && *option; option++) {
    char *name = arena_copy(arena, *option, strlen(*option) + 1);
    name[strcspn(name, "=")] = '\0';
    if (strcmp(name, option_name(OPTION_CARD)) == 0 ||
        model_find_parameter(standard_model_mixed(model), name) != PARAMETER_NONE)
      return FAIL(error, SK_ERROR_ARGUMENT, "'%s' is no option here: the job names the cards",
                  *option);
  }
  *options = (ReweightOptions){0};
  return options_parse_job(IN_REWEIGHTING, model, list, store, options, &options->plan, error);
}
