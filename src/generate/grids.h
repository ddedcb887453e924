/* Grids are all that a generator learns before its first round: the adapted channels, the survey's
 * sums and the ceilings. A pack stores them, so that its jobs start with their rounds. The format
 * is in docs/reference/file-formats.md. */
#ifndef SIGMAKIN_GENERATE_GRIDS_H
#define SIGMAKIN_GENERATE_GRIDS_H

#include "integrate/integrator.h"
#include "integrate/shares.h"

/* Adapts the channels and surveys the weights, or reads the result from the file that the
 * collision's option "grids" names. */
sk_status grids_obtain(Integrator *integrator, Goal goal, double *ceilings, sk_error *error);

/* Integrates, and gives the bytes of such a file, which the caller frees. `estimate` is the cross
 * section, and the collision's processes get their shares of it. */
sk_status grids_make(sk_collision *collision, const Team *team, uint64_t seed, Goal goal,
                     Bytes *file, Estimate *estimate, sk_error *error);

#endif
