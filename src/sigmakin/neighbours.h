/* The tunings that are worth timing next to a given one. */
#ifndef SIGMAKIN_SIGMAKIN_NEIGHBOURS_H
#define SIGMAKIN_SIGMAKIN_NEIGHBOURS_H

#include "sigmakin/tuning.h"

enum { MAX_NEIGHBOURS = 192 };

typedef struct {
  int count;
  Tuning at[MAX_NEIGHBOURS];
} Neighbours;

/* Valid tunings that differ from the valid `centre` in one respect, the most promising first.
 * Building them to find out takes up to `threads` threads. */
sk_status neighbours_find(const Request *request, const Tuning *centre, int threads,
                          Neighbours *neighbours, sk_error *error);

#endif
