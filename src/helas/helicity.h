/* External wavefunctions of definite helicity, in the frame of the momenta. They take more
 * arithmetic than those of external.h, so only a kernel that reports single helicities uses them. A
 * particle at rest has its spin quantised along +z. */
#ifndef SIGMAKIN_HELAS_HELICITY_H
#define SIGMAKIN_HELAS_HELICITY_H

#include "helas/external.h"

/* Returns the helicity of a state, or twice the helicity for a fermion. It rises with the state's
 * number: a W's states 0, 1 and 2 have -1, 0 and 1. */
int helicity_of_state(ExternalKind kind, int state);

External helicity_wave(Graph *graph, ExternalKind kind, Spin spin, bool outgoing, int state,
                       const Value momentum[4], Value mass);

/* Calls helicity_wave if `is_helicity` is true, and otherwise external_wave. */
External wave_of_state(Graph *graph, bool is_helicity, ExternalKind kind, Spin spin, bool outgoing,
                       int state, const Value momentum[4], Value mass);

/* Returns the numerator of a decaying particle's propagator, times `source`, with only some
 * helicities in it: a set of helicity_bit. They are the states of a particle whose squared
 * mass is p^2. Of `mass`, which may be 0, only the sign is used. */
Wave polarised_numerator(Graph *graph, Spin spin, unsigned helicities, const Wave *source,
                         const Wave *line, Value mass);

#endif
