/* Makes an archive from which the nodes of a farm generate a collision's events.
 *
 * It integrates once, and stores the grids. It then runs the pack's own run.sh for a few events
 * with each instruction set, which is the only time that the pack has a compiler. That fills the
 * pack's kernel cache with whatever a job needs, and shows that no file is missing. */
#ifndef SIGMAKIN_FARM_PACK_H
#define SIGMAKIN_FARM_PACK_H

#include "sigmakin.h"

sk_status pack_run(sk_collision *collision, sk_pack_job *job, sk_error *error);

#endif
