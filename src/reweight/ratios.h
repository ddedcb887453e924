/* For each event of a block, the ratio of each new card's matrix element to the old card's. */
#ifndef SIGMAKIN_REWEIGHT_RATIOS_H
#define SIGMAKIN_REWEIGHT_RATIOS_H

#include "reweight/event_classes.h"

typedef struct Ratios Ratios;

/* `divisor` is NULL, or a task whose old card takes the place of `task`'s own in the ratios. Both
 * must outlive the result. */
Ratios *ratios_create(RatioTask *task, RatioTask *divisor);
void ratios_destroy(Ratios *ratios);

/* Has the next block also compile the kernels for such events, with all their helicities given. */
sk_status ratios_expect(Ratios *ratios, const EventKind *kind, sk_error *error);

/* Computes the ratios for a block. `values` is indexed [event][card], with the old card first, and
 * is valid until the next call. */
sk_status ratios_compute(Ratios *ratios, const LheBlock *block, const double **values,
                         sk_error *error);

/* Returns how many different subprocesses the events have needed so far. */
int ratios_subprocesses(const Ratios *ratios);

#endif
