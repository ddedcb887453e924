/* The "name=value" options of a collision. */
#ifndef SIGMAKIN_EVENTS_COLLISION_OPTIONS_H
#define SIGMAKIN_EVENTS_COLLISION_OPTIONS_H

#include "api/options.h"
#include "events/cuts.h"
#include "support/arena.h"

typedef struct {
  Options plan;
  double sqrts, beams[2]; /* 0 if not given, as are the scale and alpha_s */
  double scale, alpha_s;
  bool dynamic_scale, rambo, all_devices;
  const char *pdf, *card; /* point into the list; NULL if not given */
  NamedCuts cuts;
} CollisionOptions;

/* `list` is NULL or ends with NULL. Of two values for one name, the later counts. */
sk_status collision_options_parse(Arena *arena, const char *const *list, CollisionOptions *options,
                                  sk_error *error);

#endif
