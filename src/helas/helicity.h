/* External wavefunctions of definite helicity, in the frame of the momenta. They cost more than
 * those of external.h, which serve the sum alone. A particle at rest is quantised along +z. */
#ifndef SIGMAKIN_HELAS_HELICITY_H
#define SIGMAKIN_HELAS_HELICITY_H

#include "helas/external.h"

/* States ascend in helicity. A fermion's is given as -1 or 1. */
int helicity_of_state(ExternalKind kind, int state);

External helicity_wave(Graph *graph, ExternalKind kind, Spin spin, bool outgoing, int state,
                       const Value momentum[4], Value mass);

#endif
