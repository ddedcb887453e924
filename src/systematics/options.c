#include "systematics/options.h"

#include "options/lookup.h"
#include "systematics/arguments.h"

sk_status weight_options_store(Arena *arena, const OptionValue *value, WeightOptions *options,
                               sk_error *error) {
  switch (value->row->id) {
  case OPTION_SYSTEMATICS:
    options->systematics_is_given = true;
    options->systematics = option_chose(value, "on");
    return SK_OK;
  case OPTION_SYSTEMATICS_ARGUMENTS:
    options->arguments = value->text;
    options->systematics |= !options->systematics_is_given;
    return systematics_arguments_parse(arena, value->text, false, &(SystematicsArguments){0},
                                       error);
  case OPTION_EVENT_NORM:
    options->norm = (EventNorm)value->choice;
    return SK_OK;
  default:
    return option_refuse_unused(value, error);
  }
}

const char *event_norm_name(EventNorm norm) {
  return option_row(IN_COLLISION, OPTION_EVENT_NORM)->choices[norm];
}
