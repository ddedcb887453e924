/* The "name=value" options of a collision. */
#ifndef SIGMAKIN_COLLISION_OPTIONS_H
#define SIGMAKIN_COLLISION_OPTIONS_H

#include "collision/cuts.h"
#include "plan/options.h"
#include "support/arena.h"

#define DOUBLE_DOUBLE_NAME "double-double"

typedef struct {
  Options plan;
  double sqrts, beams[2]; /* 0 if not given, as are the next three */
  double scale, alpha_s, alpha_s_mz;
  ScaleKind scale_kind;
  bool scale_is_given, rambo, all_devices;
  bool double_double;     /* asked for, or found to be needed */
  bool former_defaults;   /* those under which checkpoints of version 1 were made */
  const char *pdf, *card; /* point into the list; NULL if not given */
  NamedCuts cuts;
} CollisionOptions;

/* As the option spells it; empty for a fixed scale. */
const char *scale_name(ScaleKind kind);

/* `list` is NULL or ends with NULL. Of two values for one name, the later counts. */
sk_status collision_options_parse(Arena *arena, const Model *model, const char *const *list, CollisionOptions *options,
                                  sk_error *error);

#endif
