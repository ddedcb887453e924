/* Turns the "name=value" options of a collision into a struct. Their names, choices and defaults
 * are in options/rows.h. */
#ifndef SIGMAKIN_COLLISION_OPTIONS_H
#define SIGMAKIN_COLLISION_OPTIONS_H

#include "beams/request.h"
#include "cluster/settings.h"
#include "cuts/cuts.h"
#include "phasespace/kinematics.h"
#include "plan/options.h"
#include "support/arena.h"
#include "systematics/options.h"

/* In the order of the option's choices. */
typedef enum {
  SURROGATE_AUTO,
  SURROGATE_OFF,
  SURROGATE_MATRIX_ELEMENT,
  SURROGATE_WEIGHT
} SurrogateUse;

#define DOUBLE_DOUBLE_NAME "double-double"

typedef struct {
  Options plan;           /* what the plan of each subprocess gets */
  double sqrts, beams[2]; /* 0 if not given, as are the next three */
  double scale, alpha_s, alpha_s_mz;
  ScaleKind scale_kind;
  ScaleRule scale_rule;
  ClusterSettings clustering;
  BeamRequest beam_request;
  bool alpha_s_runs; /* the card's, where no set gives one */
  bool scale_is_given, rambo, all_devices;
  SurrogateUse surrogate;
  bool double_double;   /* the user asked for it, or a narrow peak turned out to need it */
  bool former_defaults; /* use the defaults under which checkpoints of version 1 were made */
  const char *card;     /* points into the list, and is NULL if not given */
  NamedCuts cuts;
  WeightOptions weights;
} CollisionOptions;

/* Returns the scale's name as the option spells it, which is empty for a fixed scale. */
const char *scale_name(ScaleKind kind);

/* `list` is NULL or ends with NULL, and must outlive the result. */
sk_status collision_options_parse(Arena *arena, const Model *model, const char *const *list,
                                  CollisionOptions *options, sk_error *error);

#endif
