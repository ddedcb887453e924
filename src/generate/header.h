/* The header in which an event file describes the run that made it. */
#ifndef SIGMAKIN_GENERATE_HEADER_H
#define SIGMAKIN_GENERATE_HEADER_H

#include "collision/collision.h"

/* Returns the weight that an ordinary event has in the file. The job must have its results. */
double header_unit_weight(const sk_collision *collision, const sk_generate_job *job);

/* Writes all that precedes the first event. `weights` is NULL, or declares the further weights. The
 * caller frees the text. */
sk_status header_preamble(const sk_collision *collision, const sk_generate_job *job,
                          const char *weights, char **text, sk_error *error);

#endif
