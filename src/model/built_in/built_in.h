/* The models that need no files: MadGraph's sm, loop_sm at tree level, and heft, each with its
 * restrictions. */
#ifndef SIGMAKIN_MODEL_BUILT_IN_BUILT_IN_H
#define SIGMAKIN_MODEL_BUILT_IN_BUILT_IN_H

#include "model/model.h"

/* For messages. */
#define BUILT_IN_MODELS                                                                            \
  "sm, loop_sm and heft, with restrictions such as sm-ckm, sm-ckm_no_b_mass and sm-full"

/* It follows the model's name in the settings of an event file, since a UFO folder may have the
 * same name. */
#define BUILT_IN_MARK " (built in)"

/* Opens NAME[-RESTRICTION], or the default model if `name` is NULL. Sets `model` to NULL if no
 * built-in model has that name and restriction. The caller owns the model; see model_release. */
sk_status built_in_open(const char *name, const Model **model, sk_error *error);

#endif
