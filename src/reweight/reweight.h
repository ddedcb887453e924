/* Copies an event file and adds a weight for each new card, in one pass and a block of events at
 * a time, so that memory does not grow with the file. */
#ifndef SIGMAKIN_REWEIGHT_REWEIGHT_H
#define SIGMAKIN_REWEIGHT_REWEIGHT_H

#include "reweight/legs.h"
#include "system/output.h"

sk_status reweight_run(const Model *model, const char *input, const char *output,
                       const char *const *options, sk_reweight_job *job, sk_error *error);

/* A file that a generator has just written. */
typedef struct {
  const char *path, *name; /* the second is for messages */
  /* All that the generator can make. Their kernels are compiled whether they occur or not, so that
   * one run leaves in the cache what a run with any other seed needs. */
  const EventKind *kinds;
  int kind_count;
} FreshEvents;

/* The same for such a file. The caller closes the output. */
sk_status reweight_fresh(const Model *model, const FreshEvents *input, Output *output,
                         const char *const *options, sk_reweight_job *job, sk_error *error);

#endif
