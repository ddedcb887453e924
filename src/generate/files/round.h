/* A round of unweighted events, as generate/generator.h makes it and a checkpoint stores it. */
#ifndef SIGMAKIN_GENERATE_FILES_ROUND_H
#define SIGMAKIN_GENERATE_FILES_ROUND_H

#include "collision/collision.h"
#include "integrate/shares.h"
#include "lhe/event.h"

typedef struct {
  Estimate estimate; /* the cross section from this round's trials alone */
  uint64_t count;
  int share_count;
  Share shares[MAX_PROCESSES]; /* the same estimate by process */
  Event events[];
} Round;

/* Returns how many shares the collision's rounds have. A lone process needs none, unless its
 * weights are signed. */
static inline int round_share_count(const sk_collision *collision) {
  return collision->info.processes > 1 || collision->is_signed ? collision->info.processes : 0;
}

#endif
