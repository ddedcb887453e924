/* Translates a UFO model's vertices. */
#ifndef SIGMAKIN_MODEL_UFO_VERTICES_H
#define SIGMAKIN_MODEL_UFO_VERTICES_H

#include "model/ufo/translation.h"

sk_status ufo_add_vertices(UfoTranslation *ufo, sk_error *error);

#endif
