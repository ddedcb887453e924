/* Translates a UFO model's particles, and makes MadGraph's labels for them. */
#ifndef SIGMAKIN_MODEL_UFO_PARTICLES_H
#define SIGMAKIN_MODEL_UFO_PARTICLES_H

#include "model/ufo/translation.h"

sk_status ufo_add_particles(UfoTranslation *ufo, sk_error *error);

#endif
