/* Writes a collision's unweighted events to a file. The file's header needs sums over all events,
 * so the events go first to the checkpoint, round by round, and from there to the file. */
#ifndef SIGMAKIN_GENERATE_GENERATE_H
#define SIGMAKIN_GENERATE_GENERATE_H

#include "collision/collision.h"

sk_status generate_run(sk_collision *collision, sk_generate_job *job, sk_error *error);

#endif
