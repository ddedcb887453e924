/* The neighbourhood of the autotuner's local search: the tunings that are worth timing after a
 * given one. */
#ifndef SIGMAKIN_SIGMAKIN_NEIGHBOURS_H
#define SIGMAKIN_SIGMAKIN_NEIGHBOURS_H

#include "sigmakin/tuning.h"

enum { MAX_NEIGHBOURS = 192 };

typedef struct {
  int count;
  Tuning at[MAX_NEIGHBOURS];
} Neighbours;

/* Lists valid tunings that differ from `centre` in one respect, the most promising first. `centre`
 * must itself be valid. Each is built in order to rate it, on up to `threads` threads. */
sk_status neighbours_find(const Request *request, const Tuning *centre, int threads,
                          Neighbours *neighbours, sk_error *error);

#endif
