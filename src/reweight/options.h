/* The "name=value" options of a reweighting. */
#ifndef SIGMAKIN_REWEIGHT_OPTIONS_H
#define SIGMAKIN_REWEIGHT_OPTIONS_H

#include "plan/options.h"

typedef struct {
  Options plan;
  const char *processes; /* in place of the banner's, or NULL; points into the list */
  bool sum_helicities;
} ReweightOptions;

sk_status reweight_options_parse(Arena *arena, const Model *model, const char *const *list,
                                 ReweightOptions *options, sk_error *error);

#endif
