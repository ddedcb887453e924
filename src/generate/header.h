/* What a run says of itself, in its event file. The caller frees the text. */
#ifndef SIGMAKIN_GENERATE_HEADER_H
#define SIGMAKIN_GENERATE_HEADER_H

#include "collision/collision.h"

/* All that precedes the first event, for a job that has its results. */
sk_status header_preamble(const sk_collision *collision, const sk_generate_job *job, char **text,
                          sk_error *error);

#endif
