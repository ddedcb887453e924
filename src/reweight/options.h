/* Turns the "name=value" options of a reweighting into a struct. Their names, choices and defaults
 * are in options/rows.h. */
#ifndef SIGMAKIN_REWEIGHT_OPTIONS_H
#define SIGMAKIN_REWEIGHT_OPTIONS_H

#include "plan/options.h"

typedef struct {
  Options plan;          /* what the plan of each subprocess gets */
  const char *processes; /* NULL, or those that replace the banner's; points into the list */
  bool sum_helicities, model_is_given;
} ReweightOptions;

/* `list` is NULL or ends with NULL, and must outlive the result. */
sk_status reweight_options_parse(Arena *arena, const Model *model, const char *const *list,
                                 ReweightOptions *options, sk_error *error);

#endif
