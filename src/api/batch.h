/* A batch, as the rest of the library and its tests see it. */
#ifndef SIGMAKIN_API_BATCH_H
#define SIGMAKIN_API_BATCH_H

#include "api/plan.h"

enum { BUFFER_COUNT = SK_VALUES + 1 };

/* One buffer at one place. */
typedef struct {
  Paged array; /* without data until it is needed */
  bool filled;
} Storage;

struct sk_batch {
  sk_plan *plan;
  size_t events;
  Storage storage[BUFFER_COUNT][2]; /* by sk_buffer and sk_place; without a GPU, only SK_HOST */
};

#endif
