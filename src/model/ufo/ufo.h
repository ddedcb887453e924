/* Models in the UFO format, which FeynRules, SARAH and LanHEP write and MadGraph reads.
 *
 * objects.c reads the files as data. The other files here translate those objects, in this order:
 *
 *   parameters.c   the inputs, with the restriction applied, and the formulas of the rest
 *   particles.c    the particles, under MadGraph's names, and the labels
 *   vertices.c     each vertex as terms, for which it asks
 *     lorentz.c      for the Lorentz structures, as the planner's fast forms or as tensors,
 *     colour.c       for the colour factors, as strings and traces, and
 *     couplings.c    for the couplings, as fractions times a few independent ones.
 *
 * What cannot be translated becomes a fault of the vertices that use it, so that only the processes
 * with such a vertex are refused. */
#ifndef SIGMAKIN_MODEL_UFO_UFO_H
#define SIGMAKIN_MODEL_UFO_UFO_H

#include "model/model.h"

/* Opens NAME[-RESTRICTION] or FOLDER[-RESTRICTION], or the default model if `name` is NULL. A name
 * without a slash is looked up among the built-in models, then in the folders of
 * SIGMAKIN_MODEL_PATH, and last in the current one. The caller owns the model; see model_release.
 */
sk_status model_open(const char *name, const Model **model, sk_error *error);

/* The same, but it passes over the built-in models. */
sk_status model_open_folder(const char *name, const Model **model, sk_error *error);

/* Finds the folder that model_open_folder would read. `restriction` is NULL, or ends `name`. */
sk_status model_find_folder(Arena *arena, const char *name, const char **folder,
                            const char **restriction, sk_error *error);

#endif
