/* Polarised beams. Such a beam is a mixture of its two helicities, so each subprocess becomes one
 * for each helicity, weighted by its share of the beam. The kernels then compute only what they
 * need, and an event has the helicities of its subprocess. */
#ifndef SIGMAKIN_BEAMS_POLARISE_H
#define SIGMAKIN_BEAMS_POLARISE_H

#include "beams/beam.h"
#include "process/subprocesses.h"

/* Replaces the subprocesses by those with each helicity that a polarised beam has. */
sk_status polarise_subprocesses(const Beam beams[2], Processes *processes, sk_error *error);

/* Returns the share of the beam that an incoming leg of such a subprocess has. */
double polarised_share(const Beam *beam, unsigned helicities);

#endif
