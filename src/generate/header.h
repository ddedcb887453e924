/* The header in which an event file describes the run that made it. */
#ifndef SIGMAKIN_GENERATE_HEADER_H
#define SIGMAKIN_GENERATE_HEADER_H

#include "collision/collision.h"
#include "lhe/hdf5.h"
#include "system/output.h"

/* Returns the weight that an ordinary event has in the file. The job must have its results. */
double header_unit_weight(const sk_collision *collision, const sk_generate_job *job);

/* Writes all that precedes the first event. `weights` is NULL, or declares the further weights.
 * `layout` is NULL for a file of text. */
sk_status header_write(const sk_collision *collision, const sk_generate_job *job,
                       const char *weights, Hdf5Layout *layout, Output *output, sk_error *error);

#endif
