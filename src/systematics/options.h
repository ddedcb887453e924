/* The options of a collision that decide which weights its events have. */
#ifndef SIGMAKIN_SYSTEMATICS_OPTIONS_H
#define SIGMAKIN_SYSTEMATICS_OPTIONS_H

#include "lhe/write.h"
#include "options/value.h"
#include "support/arena.h"

/* It starts as all zeros. */
typedef struct {
  bool systematics, systematics_is_given;
  const char *arguments; /* points into the list of options; NULL for MadGraph's default */
  bool merged;           /* with MLM, whose emissions' scales the default arguments vary too */
  EventNorm norm;
} WeightOptions;

/* Takes systematics, systematics-arguments or event-norm. */
sk_status weight_options_store(Arena *arena, const OptionValue *value, WeightOptions *options,
                               sk_error *error);

/* As the option and a run card spell it. */
const char *event_norm_name(EventNorm norm);

#endif
