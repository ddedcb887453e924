/* For each event of a block, the ratio of each new card's matrix element to the old card's. */
#ifndef SIGMAKIN_REWEIGHT_RATIOS_H
#define SIGMAKIN_REWEIGHT_RATIOS_H

#include "reweight/kinds.h"

typedef struct Ratios Ratios;

/* The task must outlive them. */
Ratios *ratios_create(RatioTask *task);
void ratios_destroy(Ratios *ratios);

/* `values` gets [event][card], with the old card first. It lasts until the next call. */
sk_status ratios_compute(Ratios *ratios, const LheBlock *block, const double **values,
                         sk_error *error);

/* The different matrix elements that events have needed so far. */
int ratios_subprocesses(const Ratios *ratios);

#endif
