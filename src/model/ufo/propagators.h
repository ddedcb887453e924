/* Translates the propagators that a UFO model defines in propagators.py. */
#ifndef SIGMAKIN_MODEL_UFO_PROPAGATORS_H
#define SIGMAKIN_MODEL_UFO_PROPAGATORS_H

#include "model/ufo/translation.h"

/* Sets the propagator of a particle that names one, or returns why it cannot be computed. */
const char *ufo_propagator(UfoTranslation *ufo, const UfoParticle *particle,
                           const CustomPropagator **propagator);

#endif
