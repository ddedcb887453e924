/* What stands behind sk_sample: a generator whose events go to the caller's arrays, a block at a
 * time, and to no file. */
#ifndef SIGMAKIN_ARRAYS_SAMPLE_H
#define SIGMAKIN_ARRAYS_SAMPLE_H

#include "generate/files/event_weights.h"
#include "generate/generator.h"
#include "generate/totals.h"

struct sk_sample {
  sk_collision *collision;
  sk_sample_info info;
  Generator *generator;
  Totals totals;
  EventWeights weights;
  Event *waiting; /* made, but from `next` on not yet given */
  size_t next, count;
  /* The job's progress function, while the sample is being made. */
  bool (*progress)(const sk_progress *progress, void *context);
  void *context;
  LastReport last;
};

sk_status sample_create(sk_collision *collision, const sk_generate_job *job, sk_sample **sample,
                        sk_error *error);
void sample_destroy(sk_sample *sample);
sk_status sample_next(sk_sample *sample, const sk_block_job *job, sk_error *error);

#endif
