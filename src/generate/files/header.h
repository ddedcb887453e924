/* The header in which an event file describes the run that made it. */
#ifndef SIGMAKIN_GENERATE_FILES_HEADER_H
#define SIGMAKIN_GENERATE_FILES_HEADER_H

#include "collision/collision.h"
#include "lhe/hdf5.h"
#include "system/output.h"

/* Returns the weight that an ordinary event has in the file. The job must have its results. */
double header_unit_weight(const sk_collision *collision, const sk_generate_job *job);

typedef struct {
  const sk_collision *collision;
  const sk_generate_job *job; /* with its results */
  const char *weights;        /* NULL, or declares the further weights */
  bool is_padded;             /* so that its length does not depend on the results */
} RunHeader;

/* Gives all that precedes the first event of a file of text. The caller frees it. */
sk_status header_text(const RunHeader *header, char **text, sk_error *error);

sk_status header_add_to_hdf5(const RunHeader *header, const Hdf5Layout *layout,
                             const Output *output, sk_error *error);

#endif
