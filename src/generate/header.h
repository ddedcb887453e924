/* The header in which an event file describes the run that made it. */
#ifndef SIGMAKIN_GENERATE_HEADER_H
#define SIGMAKIN_GENERATE_HEADER_H

#include "collision/collision.h"

/* Writes all that precedes the first event. The job must have its results. The caller frees the
 * text. */
sk_status header_preamble(const sk_collision *collision, const sk_generate_job *job, char **text,
                          sk_error *error);

#endif
